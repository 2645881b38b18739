"""Make a standalone folder of a game, which runs without Python. It needs PyInstaller."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help="a project folder, a script or an installed game")
    parser.add_argument("--out", type=Path, metavar="DIR", help="the folder to make; by default dist/NAME")
    for flag, does in (("--include", "ship this file or folder too"), ("--exclude", "leave this one out")):
        parser.add_argument(flag, type=Path, action="append", default=[], metavar="PATH", help=does)
    parser.add_argument(
        "--pyinstaller",
        action="append",
        default=[],
        metavar="ARG",
        help="passed on to PyInstaller, as in --pyinstaller=--hidden-import=scipy",
    )


def run(options: Namespace) -> int:
    from tidewright.project import plain_name
    from tidewright.shipping.build import program_of, ship  # which imports the command line
    from tidewright.shipping.cargo import cargo_of
    from tidewright.shipping.folder import some

    cargo = cargo_of(options.target, options.include, options.exclude)
    packing = cargo.packing
    out: Path = options.out or Path("dist", plain_name(cargo.name))
    print(
        f"Shipping {cargo.name}, with {len(packing.files)} of its files. This takes a minute or so.",
        file=sys.stderr,
    )
    outside = [place for place, file in packing.files.items() if not file.is_relative_to(packing.folder)]
    for heading, places in {
        "From outside its folder": [] if cargo.entry else sorted(outside),
        "Left out, unless you --include them": packing.left_out,
    }.items():
        if names := [os.path.relpath(place, packing.folder) for place in places]:
            print(f"{heading}: {some(names, 20)}", file=sys.stderr)
    for note in ship(cargo, out, options.pyinstaller):
        print(note, file=sys.stderr)
    size = sum(file.lstat().st_size for file in out.rglob("*") if not file.is_dir())
    print(f"Made {out} ({size / 1e6:.0f} MB). Players need the whole folder, and start {program_of(cargo)}.")
    return 0
