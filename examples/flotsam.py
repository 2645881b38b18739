"""GPU particles and dye, carried by the flow from a spring to a drain."""

import tidewright as tw

SPRING, DRAIN = (6, 6), (26, 12)


class Main(tw.Node):
    def _ready(self) -> None:
        sources = (tw.Source(SPRING, rate=9, radius=2), tw.Source(DRAIN, rate=-9, radius=2))
        self.sea = self.add_child(tw.Water2D(level=0.8, sources=sources, dispersive=False))
        leaves = tw.GPUParticles2D(texture="bay/leaf.png", position=SPRING, emitting=True, flow=5.0)
        leaves.rate, leaves.lifetime, leaves.emission_radius = 30, 40, 2
        leaves.size, leaves.spin = (0.45, 0.45), 1.0
        self.add_child(leaves)

    def _physics_process(self, delta: float) -> None:
        if self.get_tree().tick % 180 < 20:
            self.sea.pour_dye(SPRING, 2.0, "#ff4f8b")
