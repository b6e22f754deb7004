"""python -m training DATASET... --out FOLDER"""

import sys

from cyclopts import App

from standout.errors import ImageError, UsageError
from training.run import train

if __name__ == "__main__":
    try:
        App("python -m training", default_command=train, version_flags=[])()
    except (UsageError, ImageError, OSError) as error:
        sys.exit(f"error: {error}")
