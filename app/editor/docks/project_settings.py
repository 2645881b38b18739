"""project.toml, and its action map."""

from tidewright.editor.workbench import Workbench


def install(bench: Workbench) -> None:
    pass
