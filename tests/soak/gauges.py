"""What the process holds, and whether it grows."""

import gc
import os
import statistics
import sys
import threading
from pathlib import Path

import esper

from tidewright.systems.gpu.context import gpu

ALLOWED = {
    "MB": 16,
    "objects": 2000,
    "blocks": 10000,
    "GL names": 0,
    "entities": 0,
    "worlds": 0,
    "threads": 0,
    "files": 0,
}
"""The growth that still counts as flat. Blocks are all of Python's allocations, strings and floats too."""
GL_KINDS = ("Texture", "Buffer", "Framebuffer", "Renderbuffer", "VertexArray", "Program", "Shader", "Query")
GL_GAP = 5000
"""For drivers that do give names again."""


def _next_name(gl, kind):
    """Mesa never gives a name twice, so after a long run those in use lie far apart, below this one."""
    if kind in ("Program", "Shader"):
        gl.glDeleteProgram(name := gl.glCreateProgram())
        return name
    plural, name = "Queries" if kind == "Query" else f"{kind}s", gl.GLuint()
    getattr(gl, f"glGen{plural}")(1, name)
    getattr(gl, f"glDelete{plural}")(1, name)
    return name.value


def gl_names():
    """Asks the driver which names are in use, so it sees what Arcade, moderngl or anyone else has made."""
    from pyglet import gl

    gpu().window.ctx.gc()
    count = 0
    for kind in GL_KINDS:
        in_use, name, last = getattr(gl, f"glIs{kind}"), 0, _next_name(gl, kind)
        while (name := name + 1) < last + GL_GAP:
            if in_use(name):
                count, last = count + 1, max(name, last)
    return count


def read_gauges():
    while gc.collect():
        pass
    names, current, entities = gl_names(), esper.current_world, 0
    for world in esper.list_worlds():
        esper.switch_world(world)
        entities += len(esper._entities)
    esper.switch_world(current)
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return {
        "MB": round(pages * os.sysconf("SC_PAGE_SIZE") / 1e6),
        "objects": len(gc.get_objects()) + gc.get_freeze_count(),
        "blocks": sys.getallocatedblocks(),
        "GL names": names,
        "entities": entities,
        "worlds": len(esper.list_worlds()),
        "threads": threading.active_count(),
        "files": len(list(Path("/proc/self/fd").iterdir())),
    }


def growth(readings, in_play=False):
    """Prints the medians of the first and last third of the readings. Returns the gauges that rose too far.

    In play, things come and go, so there a gauge has risen if it never comes back to its early peak.
    """
    third, grown = max(len(readings) // 3, 1), {}
    for gauge, most in ALLOWED.items():
        values = [reading[gauge] for reading in readings]
        early, late = values[:third], values[-third:]
        before, after = statistics.median_low(early), statistics.median_low(late)
        print(f"  {gauge}: {before} -> {after} (from {min(values)} to {max(values)})")
        if (rise := min(late) - max(early) if in_play else after - before) > most:
            grown[gauge] = rise
    return grown
