"""The command line. Commands import the library when they run, so that help is quick.

A command returns its exit status: 0 or None if all is done, 1 if some input failed.
"""

import atexit
import gc
import sys
from collections.abc import Sequence
from functools import partial

from cyclopts import App, CycloptsError, MissingArgumentError, Parameter

from standout.cli.common import OPTIONS, report
from standout.cli.process import flush_or_discard, prepare_streams, stoppable
from standout.errors import ImageError, MissingExtra, NothingSalient, UsageError

app = App(
    name="standout",
    help="""Find what stands out in a picture, and act on it.

    Example: standout cutout photo.jpg -o cutout.png

    For a command's options, run: standout COMMAND --help""",
    group_parameters=OPTIONS,
    help_format="plaintext",
    default_parameter=Parameter(
        negative=(), show_default=lambda value: str(value) if value else None
    ),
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
    prepare_streams()
    atexit.register(gc.freeze)  # The last collection would take a tenth of a short command's time.
    return stoppable(partial(_run, sys.argv[1:] if arguments is None else arguments))


def _run(arguments: Sequence[str]) -> int:
    if not (arguments and arguments[0] in COMMANDS):
        for name in COMMANDS:  # The list of commands describes only those that are loaded.
            _ = app[name]
    try:
        status = app(arguments, exit_on_error=False, print_error=False)
        print(end="", flush=True)  # A full disk is met here, not as Python exits.
        return int(status or 0)
    except MissingArgumentError as error:
        absent = not (error.keyword or error.tokens_so_far) and error.argument
        report(f"{arguments[0]} needs {absent.names[-1]}; see --help" if absent else error)
        return 2
    except (CycloptsError, UsageError, MissingExtra) as error:
        report(" ".join(str(error).splitlines()))
        return 2
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        flush_or_discard()
        return 141
    except (ImageError, NothingSalient) as error:
        report(error)
        return 1
    except OSError as error:
        report(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
        flush_or_discard()
        return 1
