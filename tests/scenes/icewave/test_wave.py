"""The rivers, and what comes down them."""

import numpy as np
import pytest

from tests.scenes.icewave.riverside import calm, heard, match, place
from tidewright.scenes.icewave import floes, river, surges
from tidewright.scenes.icewave.surfer import Phase


def faces(water, reach):
    """For each line down the river, the length and height of the fast water that rises to the crest."""
    y = ((np.arange(river.ROWS) + 0.5) * river.CELL_SIZE)[:, None]
    y = y - [river.REACHES[reach].bend((column + 0.5) * river.CELL_SIZE) for column in range(river.COLUMNS)]
    surface, torrent = water.surface, -water.velocity[..., 1] > np.sqrt(9.81 * water.depth)
    rising = -np.gradient(surface, river.CELL_SIZE, axis=0) > 0.05
    face = torrent & rising & (y > river.CREST_Y) & (y < river.TROUGH_Y)
    heights = np.where(face, surface, -9).max(axis=0) - np.where(face, surface, 9).min(axis=0)
    return face.sum(axis=0) * river.CELL_SIZE, heights


@pytest.mark.parametrize(
    ("reach", "seconds"),
    [("bridge", 6), *(pytest.param(one, 90, marks=pytest.mark.slow) for one in river.REACHES)],
)
def test_the_wave_stands_from_the_first_tick_and_through_the_greatest_surges(reach, seconds):
    with calm(reach=reach) as game:
        water, least = river.water_of(game.tree), np.array([9.0, 9.0])
        for index in range(seconds // 6):
            least = np.minimum(least, np.min(faces(water, reach), axis=1))
            if index % 3 == 0:
                surges.send_surge(game.tree, 2.0 + index % 9, 1.3)
            game.scene.restart(countdown=7.0)
            game.step(360)
        least = np.minimum(least, np.min(faces(water, reach), axis=1))
        print(f"over {seconds} s the face was at least {least[0]:.1f} m long and {least[1]:.2f} m high")
        assert least[0] > 4 and least[1] > 0.9


def test_a_surge_is_announced_and_then_travels_down_through_the_solver():
    with calm() as game:
        game.scene.restart(countdown=9.0)
        water, announced = river.water_of(game.tree), heard(game, "surged")
        before = water.surface
        surges.send_surge(game.tree, 4.5, 0.3)
        (surge,) = game.scene.surges
        ticks = 0
        for y in (14.0, 11.0, river.POCKET_Y):
            ticks += game.step_until(lambda y=y: surge.y <= y)
            rise = (water.surface - before)[20:]
            row = rise[:, 15].argmax()
            assert (row + 20.5) * river.CELL_SIZE == pytest.approx(y, abs=0.8)
            assert rise[row, 15] == pytest.approx(0.3, abs=0.1) and rise[row, -1] < 0.02
        assert announced == [(4.5, 0.3)] and ticks > 1.8 * 60
        game.step_until(lambda: not game.scene.surges)


@pytest.mark.parametrize("name", river.REACHES)
def test_each_river_is_its_own_mirror_image_and_its_trough_lies_along_its_bend(name):
    with calm(reach=name) as game:
        bed, reach = river.water_of(game.tree).bed, river.REACHES[name]
        assert np.array_equal(bed, bed[:, ::-1])
        for column in (0, 10, 19):
            trough = (bed[22:, column].argmin() + 22.5) * river.CELL_SIZE
            assert trough == pytest.approx(
                river.TROUGH_Y + reach.bend((column + 0.5) * river.CELL_SIZE), abs=0.25
            )


def test_the_peak_is_where_the_solvers_face_is_highest():
    with match("solo") as game:
        game.scene.practice = True
        game.scene.restart(countdown=9.0)
        game.step(150)
        across = river.water_of(game.tree).surface[24]
        heap = np.maximum(across - np.median(across), 0)
        middle = (heap @ (np.arange(river.COLUMNS) + 0.5)) / heap.sum() * river.CELL_SIZE
        assert heap.max() > 0.05 and abs(game.scene.peak.x - 6) > 1
        assert middle == pytest.approx(game.scene.peak.x, abs=0.5)


@pytest.mark.parametrize("jumps", [False, True])
def test_ice_fells_a_surfer_who_does_not_jump_it(jumps):
    with calm() as game:
        falls, tricks = heard(game, "fell"), heard(game, "tricked")
        floes.send_floe(game.tree, 6.0)
        game.scene.restart(countdown=9.0)
        game.step_until(lambda: game.scene.floes[0].position.y < river.POCKET_Y + 2.4)
        game.scene.countdown, place(game, 0, 6.0).phase_time = 0.0, 1.0
        game.press("jump", jumps)
        game.step(50)
        assert (falls, [name for _, name, _ in tricks]) == (
            ([], ["Ice hop"]) if jumps else ([(0, "ice")], [])
        )
        assert not game.scene.floes


def test_nobody_is_let_go_in_front_of_ice():
    with calm() as game:
        floes.send_floe(game.tree, 6.0)
        game.scene.restart()
        game.step_until(lambda: game.scene.surfers[0].phase is Phase.RIDING)
        assert all(floe.position.y < river.POCKET_Y for floe in game.scene.floes)
