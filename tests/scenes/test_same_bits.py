"""Every machine must get these hashes. To print new ones: python -m tests.scenes.test_same_bits"""

import functools
import hashlib
import json
import os
import platform
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tidewright as tw
from tests.fixtures.record import shipped_games
from tests.systems.physics.works import Works
from tidewright.matches.match import Match
from tidewright.systems.replay.platform_maths import PlatformCalls

PINNED = {
    "duel-realtime": "983bd824b23d641c",
    "functions": "fd4a66c310e255cc",
    "icewave-solo": "ecbc5e128b8858c6",
    "icewave-versus": "88fe9be3be12acca",
    "pile-with-joints": "1769a639b399fa38",
    "sandbox-default": "359743a03fef58f3",
    "sandbox-flume": "5141432f572656c8",
}
OLD_PROCESSOR = {
    "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX512_ICL AVX512_SPR",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4",
}
GAMES = {f"{game.name}-{game.mode}": game for game in shipped_games()}


def bot_match(game, ticks=10 * tw.TICK_RATE):
    with Match(game, 1, ["bot:hard"] * len(game.seats), "numpy") as match:
        while match.tree.tick < ticks and not match.tree.finished:
            match.step()
        return match.tree.state_hash()[:16]


def pile_with_joints():
    with tw.SceneTree(seed=1) as tree:
        tree.change_scene(Works())
        tree.step(600)
        return tree.state_hash()[:16]


def functions():
    rng = tw.RandomNumberGenerator(1)
    x, y = np.array([[rng.randf_range(-1, 1) * (1 << n % 8) for n in range(2000)] for _ in "xy"])
    results = [
        function(x) for function in (tw.sin, tw.cos, tw.tan, tw.asin, tw.acos, tw.atan, tw.exp, tw.log)
    ]
    results += [tw.tanh(x), tw.sin(x * 1e40), tw.atan2(y, x), tw.hypot(x, y), tw.pow(abs(x), y)]
    results += [tw.interp(x, np.sort(y), x), tw.exp(-708 - abs(x))]
    return hashlib.sha256(np.array(results, "<f8").tobytes()).hexdigest()[:16]


CASES = {name: functools.partial(bot_match, game) for name, game in GAMES.items() if not game.rules}
CASES |= {"functions": functions, "pile-with-joints": pile_with_joints}


@pytest.mark.parametrize("name", CASES)
def test_this_machine_gets_the_pinned_hash(name):
    assert CASES[name]() == PINNED[name]


@pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"),
    reason="an old processor is imitated through glibc",
)
@pytest.mark.slow
def test_an_old_processor_gets_them_too():
    command, root = [sys.executable, "-m", "tests.scenes.test_same_bits"], Path(__file__).parents[2]
    assert json.loads(subprocess.check_output(command, cwd=root, env=os.environ | OLD_PROCESSOR)) == PINNED


class EngineAndBotsToo(PlatformCalls):
    def watches(self, file, module):
        return module.startswith("tidewright.") and file.endswith(".py")


@pytest.mark.parametrize(
    "name", [pytest.param(one, marks=[pytest.mark.slow] * one.startswith("sandbox")) for one in GAMES]
)
def test_no_part_of_a_match_uses_the_platforms_maths(name):
    calls = EngineAndBotsToo(None)
    with calls.watching():
        bot_match(GAMES[name], 12 if GAMES[name].rules else 4 * tw.TICK_RATE)
    assert sorted(calls.found) == []


if __name__ == "__main__":
    print(json.dumps({name: case() for name, case in sorted(CASES.items())}, indent=4))
