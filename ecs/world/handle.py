"""What ties a node or component to its entity."""


class Handle:
    """Stands for data that the world holds, as a node or a dense component does."""

    __slots__ = ()


def owner_of(value: object, default: int = 0) -> int:
    """The entity of a node or component, or 0 once it has none. `default` is for what never had one."""
    return getattr(value, "_entity", default)
