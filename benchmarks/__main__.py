"""Time Standout beside its peers: python -m benchmarks DATA [GROUP...]

DATA holds ECSSD/images and ECSSD/masks. A group is a module here with `rows(data)`.
"""

import argparse
import pkgutil
from importlib import import_module
from pathlib import Path

from standout.threads import one_thread_each

GROUPS = [
    module.name.removeprefix("bench_")
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name.startswith("bench_")
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    arguments = parser.parse_args()
    for group in arguments.groups or GROUPS:
        module = import_module(f"benchmarks.bench_{group}")
        one_thread_each()
        print(f"\n## {group}\n\n| Task | Ours | Peer | Theirs | Theirs / ours |")
        print("|---|--:|---|--:|--:|")
        for row in module.rows(arguments.data):
            theirs = ratio = ""
            if row.theirs is not None:
                theirs, ratio = f"{row.theirs:.4g} {row.unit}", f"{row.theirs / row.ours:.2f}"
            print(
                f"| {row.task} | {row.ours:.4g} {row.unit} | {row.peer} | {theirs} | {ratio} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
