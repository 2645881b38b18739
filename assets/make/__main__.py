"""Rebuild the images and sounds."""

import argparse
from pathlib import Path

from tidewright.assets.make.catalogue import WRITERS

SOURCE = Path(__file__).resolve().parents[1]
"""Past the links of an editable install, whose folder is made afresh."""


def main() -> None:
    """Write every asset, or those whose path contains one of the words on the command line."""
    parser = argparse.ArgumentParser(prog="python -m tidewright.assets.make", description=__doc__)
    parser.add_argument("words", nargs="*", help="rebuild only the paths that contain one of these")
    words = parser.parse_args().words
    for word in words:
        if not any(word in name for name in WRITERS):
            parser.error(f"no asset's path contains {word!r}")
    for name, write in WRITERS.items():
        if not words or any(word in name for word in words):
            path = SOURCE / name
            path.parent.mkdir(parents=True, exist_ok=True)
            write(path)
            print(name)


if __name__ == "__main__":
    main()
