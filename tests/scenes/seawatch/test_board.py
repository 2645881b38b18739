import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.scenes.seawatch.voyages import CRETE, MALTA
from tidewright import assets
from tidewright.assets.make.seawatch import survey
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.table.sea import OPEN_SEA

PLACES = {
    "Marseille": (4, 5.37, 43.3),
    "Thessaloniki": (22, 22.94, 40.64),
    "Alicante": (52, -0.48, 38.35),
    "Malta": (90, 14.51, 35.9),
    "Crete": (97, 25.14, 35.34),
    "Lampedusa": (100, 12.6, 35.5),
}


@pytest.mark.parametrize("name", PLACES)
def test_each_port_has_its_original_number_and_its_real_place(name):
    number, east, north = PLACES[name]
    assert board.PORTS[number] == name
    assert np.hypot(*np.subtract(survey.project(east, north), board.CENTRES[number])) < 0.7 * board.ACROSS


def test_hexes_are_numbered_along_the_rows_from_the_top_left():
    assert sorted(board.CENTRES, key=lambda one: (-board.CENTRES[one][1], board.CENTRES[one][0])) == [
        *range(1, 141)
    ]
    assert [board.hex_at(centre) for centre in board.CENTRES.values()] == [*board.CENTRES]
    assert board.hex_at((8, 4)) is None


def test_every_hex_can_be_reached_and_every_berth_is_afloat():
    assert set(board.distances(MALTA)) == set(board.CENTRES)
    assert survey.offing_at(np.array([*board.BERTHS.values()])).min() > 0


@pytest.mark.parametrize(
    ("one", "other"), [(21, 33), (47, 62), (CRETE, 109)], ids=["Apulia", "Calabria", "Crete"]
)
def test_land_parts_hexes_that_touch(one, other):
    assert np.hypot(*np.subtract(board.CENTRES[one], board.CENTRES[other])) < 1.1 * board.ACROSS
    assert board.distances(one)[other] > 1


def test_a_route_is_a_shortest_way_through_gates():
    way = board.route(4, 22)
    assert (way[0], way[-1], len(way)) == (4, 22, board.distances(4)[22] + 1)
    assert all(step in board.GATES for step in itertools.pairwise(way))


def test_water_is_drawn_wherever_the_chart_is_clear():
    with Image.open(assets.ROOT / "images/seawatch/chart.png") as chart:
        clear = np.array(chart.getchannel("A").resize((1720, 808)))[-5:3:-1, 20:-20] < 240
    assert clear.shape == (800, 1680) and clear[40:-40, 200:-200].mean() > 0.2  # 16:10 tall, and 21:9 wide
    for left, bottom, right, top in np.rint(np.add(OPEN_SEA, (5, 1, 5, 1)) * 40).astype(int):
        clear[bottom:top, left:right] = False
    assert not clear.any()


def test_the_survey_cuts_land_to_its_window():
    turn = np.linspace(0, 2 * np.pi, 40)
    island = np.rint(np.stack([1400 + 100 * np.cos(turn), 3600 + 100 * np.sin(turn)], 1)).astype(int)
    arcs = [np.diff(points, axis=0, prepend=[[0, 0]]).tolist() for points in (island, island + 5000)]
    land = {"geometries": [{"arcs": [[[0]], [[1]]]}]}
    topology = {
        "transform": {"scale": [0.01, 0.01], "translate": [0, 0]},
        "arcs": arcs,
        "objects": {"land": land},
    }
    (outline,) = survey.cut_coast(topology)
    assert np.cumsum(np.reshape(outline, (-1, 2)), 0).tolist() == island.tolist()


@pytest.mark.slow
def test_the_board_is_what_the_survey_makes_of_the_coast():
    assert json.loads((Path(board.__file__).parents[1] / "board.json").read_text()) == survey.board()
