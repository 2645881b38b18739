"""The project's files."""

from tidewright.editor.workbench import Dock, Workbench


def install(bench: Workbench) -> None:
    bench.docks.append(Dock("Files", "folder", "lower left", lambda: None))
