import numpy as np
import pytest

import tidewright as tw
from tests.scenes.listening import listen
from tidewright.matches.match import Match
from tidewright.scenes.sandbox import BAY, terrain
from tidewright.scenes.sandbox.sandbox import MOST_CRATES
from tidewright.scenes.sandbox.tools import TOOLS

OPEN_WATER = (34.0, 16.0)


@pytest.fixture
def sandbox():
    with Match(BAY, 1, ["human"]) as match:
        yield match.tree.current_scene


def use(sandbox, tool, place, ticks=1, action="fire", then=1):
    """Through the same actions as a player's."""
    tw.Input.action_press(tool)
    tw.Input.action_release(tool)
    tw.Input.move_pointer(place)
    tw.Input.action_press(action)
    sandbox.get_tree().step(ticks)
    tw.Input.action_release(action)
    sandbox.get_tree().step(then)


def test_a_fireball_makes_a_crater_in_the_sea(sandbox):
    use(sandbox, "fireball", OPEN_WATER, then=38)
    assert sandbox.bay.sample(OPEN_WATER).surface < -0.5


def test_a_dropped_crate_splashes_floats_and_is_cleared(sandbox):
    use(sandbox, "crate", OPEN_WATER, then=200)
    hull = sandbox.get_tree().get_nodes_in_group("crates")[-1].get_component(tw.Hull)
    assert 0.1 < hull.submerged < 0.5
    use(sandbox, "crate", OPEN_WATER, action="other")
    assert sandbox.get_tree().get_nodes_in_group("crates") == []


def test_the_oldest_crates_make_way(sandbox):
    for index in range(MOST_CRATES + 5):
        use(sandbox, "crate", (4 + index % 20 * 1.8, 5 + index // 20 * 1.8))
    assert len(sandbox.get_tree().get_nodes_in_group("crates")) == MOST_CRATES


def test_the_boat_sails_to_the_pointer_and_obeys_the_stick(sandbox):
    use(sandbox, "boat", (30.0, 16.0), ticks=300)
    assert sandbox.boat.position.distance_to((30, 16)) < 4
    assert sandbox.bay.solver.foam[24:36, 60:80].max() > 0.05, "its wake"
    use(sandbox, "boat", (38.0, 14.0), action="other")
    tw.Input.action_press("down")
    sandbox.get_tree().step(180)
    assert sandbox.boat.position.y < 10


def test_land_is_raised_out_of_the_sea_and_dug_away(sandbox):
    use(sandbox, "raise", OPEN_WATER, ticks=90, then=90)
    assert sandbox.bay.sample(OPEN_WATER).depth < 0.02
    use(sandbox, "dig", OPEN_WATER, ticks=90, then=120)
    assert sandbox.bay.sample(OPEN_WATER).depth > 1


def test_the_dam_holds_the_lake_until_it_is_broken(sandbox):
    sandbox.get_tree().step(240)
    assert sandbox.bay.sample(terrain.LAKE).surface > 1.6
    assert sandbox.bay.sample((49.0, 25.6)).velocity.x < -0.5, "the river runs"
    use(sandbox, "dam", OPEN_WATER, then=480)
    assert sandbox.bay.sample(terrain.LAKE).surface < 1.3


def test_freezing_thawing_and_dye(sandbox):
    solver = sandbox.bay.solver
    use(sandbox, "freeze", OPEN_WATER)
    assert solver.frozen.sum() * terrain.CELL_SIZE**2 == pytest.approx(np.pi * 2.2**2, rel=0.1)
    use(sandbox, "freeze", OPEN_WATER, action="other")
    use(sandbox, "dye", OPEN_WATER, ticks=5)
    assert not solver.frozen.any()
    assert solver.dye[32, 68] == pytest.approx((1.0, 0.31, 0.55, 1.0), abs=0.02)


def test_a_storm_raises_the_sea(sandbox):
    def roughness():
        return float(sandbox.bay.solver.surface[:, :20].std())

    sandbox.get_tree().step(300)
    calm = roughness()
    use(sandbox, "storm", OPEN_WATER, then=360)
    assert roughness() > 3 * calm


def test_a_click_on_the_toolbar_picks_a_tool_without_using_it(sandbox):
    use(sandbox, "fireball", sandbox.button_place("freeze"), ticks=10)
    assert sandbox.tool == 6
    assert not sandbox.bay.solver.frozen.any()


def hash_after_tour(backend, ticks):
    with Match(BAY, 1, ["bot:normal"], backend) as match:
        for _ in range(ticks):
            match.step()
        return match.tree.state_hash()


@pytest.mark.parametrize("ticks", [420, pytest.param(2400, marks=pytest.mark.slow)])
def test_the_tour_has_one_hash_on_all_three_back_ends(ticks):
    assert len({hash_after_tour(backend, ticks) for backend in ("compute", "fragment", "numpy")}) == 1


def test_every_use_of_every_tool_is_heard(sandbox):
    heard, silent = listen(sandbox.get_tree()), []
    for tool in reversed(TOOLS):
        use(sandbox, tool.name, OPEN_WATER, action=tool.name)
        for action in ("fire", "other"):
            heard.clear()
            use(sandbox, tool.name, OPEN_WATER, action=action)
            silent += [] if heard else [(tool.name, action)]
    assert not silent
