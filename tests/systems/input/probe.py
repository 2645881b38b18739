"""A real window that writes each key event, and each change of some labels, as a line of JSON."""

import json
import sys
import time
from pathlib import Path

from tidewright.systems.gpu.context import gpu

window = gpu().window

from tidewright.systems.input.bindings import label_of  # noqa: E402
from tidewright.systems.input.devices import Devices, PointerMoved  # noqa: E402
from tidewright.systems.input.layout import current_layout  # noqa: E402
from tidewright.systems.render.glyphs import can_draw  # noqa: E402

KEYS = "w", "a", "z", "1", "minus", "bracketleft", "semicolon"

devices, layout = Devices(window, can_draw), None
window.set_visible(True)
with Path(sys.argv[1]).open("w", encoding="utf-8", buffering=1) as log:
    while not devices.close_requested:
        for event in devices.poll():
            if not isinstance(event, PointerMoved):
                print(json.dumps([type(event).__name__, *event[:2]]), file=log)
            if event[:2] == ("key:f11", 1):
                window.set_fullscreen(not window.fullscreen)
        if layout is not current_layout():
            layout = current_layout()
            labels = " ".join(label_of(f"key:{key}") for key in KEYS)
            print(json.dumps(["Layout", labels, layout.key_for("a")]), file=log)
        time.sleep(0.01)
devices.close()
