"""The command line. Commands import the library when they run, so that help is quick.

A command returns its exit status: 0 or None if all is done, 1 if some input failed.
"""

import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from standout.cli.common import report
from standout.errors import ImageError, MissingExtra, NothingSalient, UsageError

app = App(
    name="standout",
    help="Find what stands out in a picture, and act on it.",
    help_format="plaintext",
    default_parameter=Parameter(negative=(), show_default=lambda value: str(value) if value else None),
    result_action="return_value",
)
COMMANDS = {
    "map": "photos:map_",
    "mask": "photos:mask",
    "cutout": "photos:cutout",
    "crop": "photos:crop",
    "objects": "photos:objects",
    "video": "video:video",
    "eval": "evaluate:evaluate",
    "compare": "compare:compare",
    "methods": "methods:methods",
    "serve": "serve:serve",
    "warm-up": "methods:warm_up",
}
for position, (name, target) in enumerate(COMMANDS.items()):
    app.command(f"{__name__}.{target}", name=name, sort_key=position)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    try:
        return app(arguments, exit_on_error=False, print_error=False) or 0
    except (CycloptsError, UsageError, MissingExtra) as error:
        report(" ".join(str(error).splitlines()))
        return 2
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ImageError, NothingSalient, OSError) as error:
        report(error)
        return 1
