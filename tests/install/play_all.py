"""Run by an installed copy's Python: plays and draws every mode of every game, and prints what it found."""

import json
from importlib.metadata import entry_points

import numpy as np

import tidewright as tw

colours = {}
for entry in entry_points(group="tidewright.games"):
    offered = entry.load()
    for game in [offered] if isinstance(offered, tw.Game) else offered:
        assert (game.folder / game.rulebook).read_text(encoding="utf-8")
        players = ",".join(["bot:easy"] * len(game.seats))
        with tw.testing.GameRunner(entry.name, mode=game.mode, players=players, backend="numpy") as runner:
            runner.step(5)
            pixels = np.asarray(runner.screenshot().convert("RGB"))[::8, ::8].reshape(-1, 3)
        colours[f"{game.name}-{game.mode}"] = len(np.unique(pixels, axis=0))
print(json.dumps({"package": tw.__file__, "colours": colours}))
