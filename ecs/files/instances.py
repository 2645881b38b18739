"""What scene files have done to the nodes that were made from them."""

from weakref import WeakKeyDictionary

from tidewright.ecs.files.document import Document
from tidewright.ecs.scene.node import Node

documents: WeakKeyDictionary[Node, Document] = WeakKeyDictionary()
"""For the root of each instance."""
laid_out: WeakKeyDictionary[Node, set[str]] = WeakKeyDictionary()
"""The transient properties that a scene file set."""
