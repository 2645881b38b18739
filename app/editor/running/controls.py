"""Playing and stopping."""

from tidewright.editor.workbench import Workbench


def install(bench: Workbench) -> None:
    pass
