"""Saving and restoring, and refusing bad input."""

import copy

import numpy as np
import pytest

from tests.systems.water.solver.scenarios import BACKENDS, digest, everything, pond, stir
from tidewright.ecs.world.errors import FreedError, InvalidValueError
from tidewright.systems.water.solver import Absorbing, FixedLevel, Inflow, Source, Water, WaveMaker, choice


def play(water, ticks):
    for tick in ticks:
        water.advance(1 / 30)  # long enough to need a varying number of substeps
        stir(water, tick)
    return water.get_state()


@pytest.mark.parametrize("rows", [1, 36])
@pytest.mark.parametrize("backend", BACKENDS)
def test_a_saved_state_resumes_bit_for_bit_on_any_back_end(backend, rows):
    original = everything("compute", rows)
    saved = play(original, range(16))
    assert set(saved["pending"]) == {"splash", "displace", "push", "foam", "dye"}
    before, expected = digest(saved), digest(play(original, range(16, 45)))

    restored, replaced = Water.from_state(saved, backend), pond(5, 7, backend=backend)
    replaced.set_state(saved)
    for water in (restored, replaced):
        assert water.backend == backend
        assert digest(water.get_state()) == before
        assert digest(play(water, range(16, 45))) == expected
    assert digest(saved) == before


@pytest.mark.parametrize("backend", BACKENDS)
def test_looking_changes_nothing(backend):
    def run(look):
        water = everything(backend)
        for tick in range(10):
            points = stir(water, tick)
            if look:
                water.sample(points)
                water.bind(0)
                for field in water.get_state()["fields"].values():
                    field[:] = 1
                for name in (
                    "depth",
                    "surface",
                    "velocity",
                    "bed",
                    "foam",
                    "wetness",
                    "dye",
                    "frozen",
                    "solid",
                ):
                    getattr(water, name)[:] = 1
            water.advance(1 / 60)
        return digest(water.get_state())

    assert run(look=True) == run(look=False)


def test_steps_add_up():
    at_once, one_by_one = everything("numpy"), everything("numpy")
    at_once.step(7)
    for _ in range(7):
        one_by_one.step()
    assert digest(at_once.get_state()) == digest(one_by_one.get_state())
    assert at_once.time == pytest.approx(7 / 120)


def places(data, path=()):
    items = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, value in items:
        yield (*path, key)
        yield from places(value, (*path, key))


@pytest.mark.parametrize(
    "junk", ["missing", "text", np.nan, -1e30, 10**400, {"a": 1}, [[1], 2], np.ones((2, 3, 4))]
)
def test_junk_anywhere_in_a_state_is_refused_and_changes_nothing(junk):
    water = everything("numpy", 24, 40)
    saved = play(water, range(1))
    optional = {("fields", "ice"), ("fields", "solid"), ("fields", "manning"), ("drained",)}
    optional |= {("edges", "right", "edge", name) for name in ("series", "interval", "repeat")}
    for *parents, key in places(saved):
        broken = holder = copy.deepcopy(saved)
        for parent in parents:
            holder = holder[parent]
        if not (isinstance(junk, str) and junk == "missing"):
            holder[key] = junk
        elif isinstance(holder, dict) and parents != ["pending"] and (*parents, key) not in optional:
            del holder[key]
        else:
            continue
        with pytest.raises(InvalidValueError, match="saved state is not valid"):
            water.set_state(broken)
    assert digest(water.get_state()) == digest(saved)


@pytest.mark.parametrize(("field", "value"), [("depth", -1), ("u", np.inf), ("foam", 2), ("bed", np.nan)])
def test_one_bad_cell_in_a_state_is_named(field, value):
    saved = everything("numpy").get_state()
    saved["fields"][field][3, 4] = value
    with pytest.raises(InvalidValueError, match=rf"{field}\[3, 4\]"):
        Water.from_state(saved, "numpy")


ONES = np.ones((4, 6))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"depth": np.ones((4, 5))}, r"depth has the shape \(4, 5\)"),
        ({"bed": np.ones(6)}, "side view has one row"),
        ({"bed": np.ones((0, 6))}, "rows, columns"),
        ({"bed": [[1, 2], [3]]}, "array of numbers"),
        ({"depth": ONES * np.nan}, r"depth\[0, 0\] is NaN"),
        ({"bed": ONES * np.inf}, "finite"),
        ({"depth": -ONES}, "negative"),
        ({"velocity": ONES}, r"\(4, 6, 2\)"),
        ({"time_step": 0.1}, "unstable.*at most 0.0505 s"),
        ({"velocity": np.full((4, 6, 2), 30)}, "unstable"),
        ({"time_step": 0}, "time_step"),
        ({"cell_size": -1}, "cell_size"),
        ({"friction": -0.1}, "friction"),
        ({"dispersive": "yes"}, "True or False"),
        ({"wind": 3}, "wind"),
        ({"edges": {"lfet": Absorbing()}}, "Did you mean 'left'"),
        ({"edges": {"left": "absorbing"}}, r"Absorbing\(\.\.\.\)"),
        ({"bed": ONES[:1], "depth": ONES[:1], "edges": {"top": Absorbing()}}, "side view"),
        ({"sources": [(1, 2)]}, "Source"),
        ({"solid": np.ones((2, 2))}, "solid"),
        ({"bed": np.broadcast_to(0.0, (8193, 10**6))}, "limit is 8192"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(InvalidValueError, match=message):
        Water(**{"bed": ONES, "depth": ONES, "backend": "numpy"} | arguments)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda water: water.step(-1),
        lambda water: water.step(0.5),
        lambda water: water.advance(np.nan),
        lambda water: water.splash((1, np.nan), 1, 1),
        lambda water: water.splash((1, 1), -1, 1, foam=1),
        lambda water: water.displace([[1, 1]], [1, 2]),
        lambda water: water.push([[1, 1]], [[np.inf, 0]]),
        lambda water: water.add_foam([1, 1], 1),
        lambda water: water.pour_dye((1, 1), 1, (255, 0, 0)),
        lambda water: water.sample([[np.nan, 0]]),
        lambda water: water.sculpt((1, 1), 1, np.inf),
        lambda water: water.freeze((1, 1)),
        lambda water: setattr(water, "time_step", 1),
        lambda water: setattr(water, "damping", -1),
        lambda water: setattr(water, "bed", ONES),
        lambda water: setattr(water, "edges", {"left": Absorbing(), "up": Absorbing()}),
        lambda water: Inflow(-1),
        lambda water: FixedLevel(None),
        lambda water: WaveMaker(1, 0),
        lambda water: WaveMaker(series=[0, np.nan]),
        lambda water: Source((1, 2, 3), 1),
    ],
)
def test_a_mistake_is_refused_and_changes_nothing(mistake):
    water = pond(8, 8)
    before = digest(water.get_state())
    with pytest.raises(InvalidValueError):
        mistake(water)
    assert digest(water.get_state()) == before


@pytest.mark.parametrize("backend", BACKENDS)
def test_released_water_says_so(backend):
    water = pond(backend=backend)
    water.release()
    water.release()
    with pytest.raises(FreedError, match="released"):
        water.step()


def test_a_grid_too_big_for_the_machine_is_refused(monkeypatch):
    assert 2**29 < choice._main_memory() < 2**44
    monkeypatch.setattr(choice, "_main_memory", lambda: 2**20)
    with pytest.raises(InvalidValueError, match="too big for this machine"):
        pond(300, 300)
