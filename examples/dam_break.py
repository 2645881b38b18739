"""The solver alone, with no tree or window: `python examples/dam_break.py`."""

import numpy as np

import tidewright as tw


def depth_at_the_dam() -> float:
    """Two seconds after 1 m of water is let go onto a dry bed. The exact answer is 4/9 m."""
    x = (np.arange(400) + 0.5) * 0.1
    water = tw.Water(bed=np.zeros((1, 400)), depth=[np.where(x < 20, 1.0, 0.0)], cell_size=0.1)
    water.step(240)
    return float(water.depth[0, 199:201].mean())


if __name__ == "__main__":
    print(f"{depth_at_the_dam():.3f} m, against {4 / 9:.3f} m")
