"""The selection's properties."""

from tidewright.editor.workbench import Dock, Workbench


def install(bench: Workbench) -> None:
    bench.docks.append(Dock("Inspector", "sliders", "right", lambda: None))
