"""Edits that change which nodes a scene has, and where. Start with edits.py."""

from tidewright.editor.structure.edits import add_node, free_name

__all__ = ["add_node", "free_name"]
