"""Selecting and transforming nodes."""

from tidewright.editor.workbench import Workbench


def install(bench: Workbench) -> None:
    pass
