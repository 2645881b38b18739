"""Make a standalone folder of a game, which runs without Python. It needs PyInstaller."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tidewright.projects.project import plain_name


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help="a project folder, a script or an installed game")
    parser.add_argument("--out", type=Path, metavar="DIR", help="the folder to make; by default dist/NAME")
    for flag, does in (("--include", "ship this file or folder too"), ("--exclude", "leave this one out")):
        parser.add_argument(flag, type=Path, action="append", default=[], metavar="PATH", help=does)
    passed_on = "passed on to PyInstaller, as in --pyinstaller=--hidden-import=scipy"
    parser.add_argument("--pyinstaller", action="append", default=[], metavar="ARG", help=passed_on)


def run(options: Namespace) -> int:
    from tidewright.tools.shipping.build import program_of, ship  # late, so that the menu opens sooner
    from tidewright.tools.shipping.bundle import bundle_of
    from tidewright.tools.shipping.folder import some

    bundle = bundle_of(options.target, options.include, options.exclude)
    collector = bundle.collector
    out: Path = options.out or Path("dist", plain_name(bundle.name))
    count = len(collector.files)
    print(f"Shipping {bundle.name}, with {count} of its files. This takes a minute or so.", file=sys.stderr)
    outside = [place for place, file in collector.files.items() if not file.is_relative_to(collector.folder)]
    for heading, places in {
        "From outside its folder": [] if bundle.entry else sorted(outside),
        "Left out, unless you --include them": collector.left_out,
    }.items():
        if names := [os.path.relpath(place, collector.folder) for place in places]:
            print(f"{heading}: {some(names, 20)}", file=sys.stderr)
    for note in ship(bundle, out, options.pyinstaller):
        print(note, file=sys.stderr)
    size = sum(file.lstat().st_size for file in out.rglob("*") if not file.is_dir())
    print(f"Made {out} ({size / 1e6:.0f} MB). Players need the whole folder, and start {program_of(bundle)}.")
    return 0
