"""The `firedamp` command."""

import os
import sys

from firedamp import _core
from firedamp._beside_dbt import move_to_dbts_python


def run() -> None:
    sys.exit(_core.main([os.fsencode(argument) for argument in sys.argv[1:]]))


def main() -> None:
    move_to_dbts_python()
    run()


if __name__ == "__main__":
    main()
