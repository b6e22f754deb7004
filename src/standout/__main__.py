import sys

from standout.cli import main

sys.exit(main())
