"""Compile the engine's kernels now, so that their first use need not."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from tidewright.ecs.world.compiling import library


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(options: Namespace) -> int:
    library.prepare().code.result()
    return 0
