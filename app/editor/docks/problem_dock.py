"""Errors and warnings."""

from tidewright.editor.workbench import Dock, Workbench


def install(bench: Workbench) -> None:
    bench.docks.append(Dock("Problems", "triangle-exclamation", "bottom", lambda: None))
