"""The Scene dock. `dock.py` has its commands, `listing.py` says what it lists, and `view.py` draws that."""

from tidewright.editor.docks.scene_dock.dock import SceneDock
from tidewright.editor.workbench import Workbench


def install(bench: Workbench) -> None:
    dock = SceneDock(bench)
    bench.docks.append(dock.dock)
    bench.commands += dock.commands
