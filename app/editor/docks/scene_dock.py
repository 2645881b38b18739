"""The scene tree."""

from tidewright.editor.workbench import Dock, Workbench


def install(bench: Workbench) -> None:
    bench.docks.append(Dock("Scene", "sitemap", "left", lambda: None))
