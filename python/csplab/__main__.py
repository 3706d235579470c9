"""`python -m csplab`."""

import sys

from csplab._cli import main

if __name__ == "__main__":
    sys.exit(main())
