"""Make a standalone folder of a game, which runs without Python. It needs PyInstaller."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help="a project folder, a script or an installed game")
    parser.add_argument("--out", type=Path, metavar="DIR", help="the folder to make; by default dist/NAME")
    parser.add_argument(
        "--pyinstaller",
        action="append",
        default=[],
        metavar="ARG",
        help="passed on to PyInstaller, as in --pyinstaller=--hidden-import=scipy",
    )


def run(options: Namespace) -> int:
    from tidewright.project import plain_name
    from tidewright.shipping import cargo_of, ship  # which imports the command line

    cargo = cargo_of(options.target)
    out: Path = options.out or Path("dist", plain_name(cargo.name))
    files = f", with the {len(cargo.files)} files in its folder" * (len(cargo.files) > 1)
    print(f"Shipping {cargo.name}{files}. This takes a minute or so.", file=sys.stderr)
    program = ship(cargo, out, options.pyinstaller)
    size = sum(file.lstat().st_size for file in out.rglob("*") if not file.is_dir())
    print(f"Made {out} ({size / 1e6:.0f} MB). Players need the whole folder, and start {program.name}.")
    return 0
