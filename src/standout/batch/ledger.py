"""The record that lets a rerun skip what is done.

It is a file of digests, one an output. Each covers the recipe and the state of the input and of
the output, so a change to any of them finds no match. Nor does a line that a kill cut short.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path

LEDGER = ".standout-done"


def file_state(path: str | Path) -> tuple[int, ...]:
    """Return numbers that change whenever the file does. A rename changes only the last."""
    try:
        status = Path(path).stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass(frozen=True)
class Ledger:
    """An output folder's record, as one recipe sees it."""

    path: Path
    recipe: str

    def entry(self, source_state: tuple[int, ...], output: str, file: str | Path) -> str:
        """Return the line for an output, whose bytes are in `file` for now."""
        facts = ascii([self.recipe, source_state, Path(output).name, file_state(file)[:-1]])
        return hashlib.blake2b(facts.encode(), digest_size=16).hexdigest()

    def entries(self) -> set[str]:
        """Return all the lines. The ledger is made if it is not there."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch()
        return set(self.path.read_text("latin-1").split())

    def add(self, entry: str) -> None:
        """Append a line."""
        with self.path.open("a", encoding="ascii") as file:
            file.write(f"\n{entry}")
