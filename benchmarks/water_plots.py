"""Draws the plots and prints the errors of docs/reference/water.md: `python run.py bench water_plots`.

The cases are the tests' own.
"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tests.systems.water.solver import cases
from tests.systems.water.solver.scenarios import centres, pond
from tidewright.systems.water.solver import Absorbing

IMAGES = Path(__file__).parents[1] / "docs" / "images"
WATER, EXACT, SAND, ACCENT = "#2a7fb8", "#1b1b1b", "#dcc9a0", "#d9662b"


def save(figure: Figure, name: str) -> None:
    figure.savefig(IMAGES / f"water-{name}.png", dpi=90)


def profile(axes: Axes, title: str, found: cases.Profile) -> None:
    print(f"{title}: relative L1 error {found.error:.3%}")
    x, bed, depth, exact = (values[len(values) // 2] if values.ndim == 2 else values for values in found)
    if bed.any():
        axes.fill_between(x, bed, bed.min(), color=SAND, linewidth=0, zorder=3)
    axes.plot(x, bed + depth, color=WATER, linewidth=3, label="Tidewright")
    axes.plot(x, bed + exact, color=EXACT, linewidth=1, linestyle="--", label="exact")
    axes.set(title=title, xlabel="x (m)", ylabel="surface (m)")


def exact_solutions() -> None:
    figure, grid = plt.subplots(2, 2, figsize=(11, 6.5), layout="constrained")
    profile(grid[0, 0], "Stoker's dam break at 6 s", cases.dam_break(0.001))
    profile(grid[0, 1], "Ritter's dam break onto dry land at 6 s", cases.dam_break(0))
    profile(grid[1, 0], "Flow over a bump, with a shock", cases.bump_with_shock())
    profile(grid[1, 1], "Thacker's bowl after three periods", cases.thacker_bowl())
    grid[1, 1].set(xlim=(0.7, 3.3), ylim=(-0.1, 0.06))
    grid[0, 0].legend()
    save(figure, "exact")


def dispersion(axes: Axes) -> None:
    every = []
    for depth, shade in zip((1.5, 4, 10), (0.45, 0.7, 1.0), strict=True):
        columns = np.unique(np.rint(np.geomspace(12, 100 * depth, 40)).astype(int))  # two waves in each tank
        kh = 16 * np.pi * depth / columns
        found = np.array([cases.standing_wave(depth, count, 4) for count in columns[kh <= 20].tolist()])
        axes.plot(
            kh[kh <= 20], 100 * found[:, 0], ".-", color=plt.get_cmap("Blues")(shade), label=f"{depth} m deep"
        )
        every.append(found)
    errors, losses = np.concatenate(every).T
    print(f"Phase speed {errors.min():+.1%} to {errors.max():+.1%}; at most {losses.max():.1%} lost a period")
    axes.axhline(0, color=EXACT, linewidth=1, linestyle="--")
    axes.set(
        title="The speed of waves against Airy's", xlabel="kh", ylabel="error (%)", xscale="log", ylim=(-2, 2)
    )
    axes.legend(loc="lower left")


def beach(axes: Axes) -> None:
    highest, x, bed, surfaces = cases.run_up(0.3)
    print(f"Run-up: {cases.run_up(0.0185)[0]:.3f} and {highest:.3f}")
    axes.fill_between(x, bed, -1, color=SAND, linewidth=0)
    for second, shade in zip((0, 3, 6, 9, 13), np.linspace(0.4, 1, 5), strict=True):
        axes.plot(x, surfaces[20 * second], color=plt.get_cmap("Blues")(shade), label=f"{second} s")
    axes.axhline(0.55, color=ACCENT, linewidth=1, linestyle="--", label="laboratory run-up")
    axes.set(title="A solitary wave breaks on a beach", xlabel="x (m)", ylabel="surface (m)")
    axes.set(xlim=(-14, 32), ylim=(-0.2, 0.9))
    axes.legend(ncols=3, loc="upper right")


def wave_train(axes: Axes) -> None:
    edges = {"left": Absorbing(), "right": Absorbing()}
    sea = pond(1, 240, 2.5, "auto", cell_size=0.2, dispersive=True, damping=0.02, edges=edges)
    sea.splash((24, 0), 2, 1)
    sea.step()
    for line in range(6):
        axes.plot(centres(sea)[0][0], sea.surface[0] - 1.2 * line, color=WATER)
        sea.advance(3)
    axes.set_yticks(-1.2 * np.arange(6), [f"{3 * line} s" for line in range(6)])
    axes.set(title="A 1 m crater in 2.5 m of water, between absorbing edges", xlabel="x (m)")


def river(axes: Axes) -> None:
    water = cases.river_wave()
    water.step(30 * 120)
    print("River wave's face: {:.2f} m long, {:.2f} m high".format(*cases.river_face(water)))
    x = centres(water)[0][0]
    axes.fill_between(x, water.surface[24], water.bed[24], color=WATER, linewidth=0)
    axes.fill_between(x, water.bed[24], -0.7, color=SAND, linewidth=0)
    axes.set(
        title="A standing river wave", xlabel="x (m)", ylabel="height (m)", xlim=(0, 22), ylim=(-0.7, 1.5)
    )


def main() -> None:
    plt.switch_backend("agg")
    plt.rcParams.update({"axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False})
    exact_solutions()
    figure, grid = plt.subplots(2, 2, figsize=(11, 6.5), layout="constrained")
    for draw, axes in zip((dispersion, beach, wave_train, river), grid.flat, strict=True):
        draw(axes)
    save(figure, "waves")
    for dispersive in (False, True):
        lake = cases.lake_at_rest(dispersive=dispersive)
        reflected = max(cases.reflection(dispersive, width) for width in (0.75, 1.5, 3))
        print(
            f"dispersive={dispersive}: lake at rest {np.abs(lake.depth - lake.exact).max():.1e} m, "
            f"volume drift {cases.volume_drift(dispersive=dispersive):.1e}, reflection {reflected:.1%}, "
            f"a ring's radius varies by {np.ptp(cases.round_impact(dispersive)[1]) / 0.25:.2f} cells"
        )


if __name__ == "__main__":
    main()
