"""The `firedamp` command."""

import os
import sys

from firedamp import _core


def main() -> None:
    sys.exit(_core.main([os.fsencode(argument) for argument in sys.argv[1:]]))


if __name__ == "__main__":
    main()
