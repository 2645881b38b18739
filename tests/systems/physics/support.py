"""Small scenes for the physics tests."""

import functools

import tidewright as tw

SIGNALS = ("body_entered", "body_exited", "area_entered", "area_exited")
SHAPES = [
    tw.RectangleShape2D(),
    tw.RectangleShape2D((1.6, 0.1)),
    tw.CircleShape2D(0.4),
    tw.CapsuleShape2D(),
    tw.ConvexPolygonShape2D([(-0.6, -0.3), (0.6, -0.3), (0, 0.6)]),
    tw.ConcavePolygonShape2D([(-0.4, -0.4), (0.6, -0.4), (0.6, 0), (0, 0), (0, 0.6), (-0.4, 0.6)]),
]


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


def walled_pit(tree, count, bounce=0.0, heaviest=1):
    """Bodies of every shape, falling from places that do not overlap."""
    for place, size in (((0, -0.5), (10, 1)), ((-5, 30), (1, 60)), ((5, 30), (1, 60))):
        block(tree, place, size)
    between = tree.rng.randf_range
    return [
        crate(
            tree, (2.2 * (k % 4) - 3.3 + between(-0.1, 0.1), 1.5 + 2 * (k // 4)), shape=tree.rng.pick(SHAPES),
            rotation=between(0, 6), angular_velocity=between(-3, 3), linear_velocity=(between(-3, 3), 0),
            mass=between(1, heaviest), inertia=between(0.1, 0.3) * heaviest / 2, bounce=bounce, floats=False,
        )
        for k in range(count)
    ]  # fmt: skip


def energy(bodies):
    """Kinetic and potential, in joules."""
    total = 0
    for body in bodies:
        inertia = body.inertia or body.mass * body.get_component(tw.Body)._gyration_squared
        total += body.mass * (body.linear_velocity.length() ** 2 / 2 + 9.81 * body.position.y)
        total += inertia * body.angular_velocity**2 / 2
    return total
