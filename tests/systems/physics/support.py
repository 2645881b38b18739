"""Small scenes for the physics tests."""

import functools

import tidewright as tw

SIGNALS = ("body_entered", "body_exited", "area_entered", "area_exited")


class Log(tw.Node):
    """Records contact signals as (listener, signal, other), in saved state."""

    heard: list = []

    def watch(self, *nodes):
        for node in nodes:
            for signal in SIGNALS:
                if hasattr(node, signal):
                    getattr(node, signal).connect(functools.partial(self.note, node.name, signal))
        return self

    def note(self, listener, signal, other):
        assert other.is_inside_tree()
        self.heard.append((listener, signal, other.name))


def watch(tree, *nodes):
    return tree.root.add_child(Log()).watch(*nodes)


def block(tree, position, size, name=None, **properties):
    shape = tw.RectangleShape2D(size)
    return tree.root.add_child(tw.StaticBody2D(name, position=position, shape=shape, **properties))


def floor(tree, **properties):
    """Its top is at y = 0."""
    return block(tree, (0, -0.5), (60, 1), "Floor", **properties)


def crate(tree, position, name=None, **properties):
    return tree.root.add_child(tw.RigidBody2D(name, position=position, **properties))


def no_gravity(tree):
    tree.world.resource(tw.Gravity).vector = (0, 0)
