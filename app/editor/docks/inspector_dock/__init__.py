"""The Inspector dock, and the Node dock beside it.

Start at `sheet.py`, which makes a `Slot` of each of the selection's values, and checks and commits edits.
`form.py` draws any slot by its type, and `inspector.py` lays them out. `node_dock.py` has signals and groups.
"""

from tidewright.editor.docks.inspector_dock.inspector import Inspector
from tidewright.editor.docks.inspector_dock.node_dock import NodeDock
from tidewright.editor.workbench import Dock, Workbench


def install(bench: Workbench) -> None:
    bench.docks.append(Dock("Inspector", "sliders", "right", Inspector(bench).draw, wants_front=True))
    bench.docks.append(Dock("Node", "tower-broadcast", "right", NodeDock(bench).draw))
