"""The `heddle` command that comes with the package."""

import os
import sys

from ._native import NATIVE_FOLDER


def main() -> None:
    os.execv(NATIVE_FOLDER / "bin" / "heddle", ["heddle", *sys.argv[1:]])


if __name__ == "__main__":
    main()
