"""Map files: the shipped ones, and a player's mistakes."""

import itertools

import numpy as np
import pytest
from PIL import Image

import tidewright as tw
from tests.fixtures.record import FOLDER
from tests.scenes.campus.positions import YORK
from tidewright import assets
from tidewright.scenes.campus.chart import SCENERY
from tidewright.scenes.campus.cursor import DIRECTIONS, towards
from tidewright.scenes.campus.look.ground import paint_ground
from tidewright.scenes.campus.look.style import in_world
from tidewright.scenes.campus.map_file import read_map

POND = (FOLDER / "campus-map.toml").read_text("utf-8")


def test_a_link_named_by_either_sector_goes_both_ways():
    chart = read_map(POND)
    names = {chart.sectors[one].name for one in chart.neighbours[chart.index("Meadow")]}
    assert names == {"The Plough", "School", "Orchard"}


def test_on_york_the_borders_that_are_drawn_are_the_ones_that_can_be_crossed():
    ground, touching = paint_ground(YORK), np.zeros((256, 256), int)
    for sectors, dry in (
        (ground.sectors, ground.shore[..., 0] < 64),
        (ground.sectors.T, ground.shore[..., 0].T < 64),
    ):
        edge = (sectors[1:] != sectors[:-1]) & dry[1:]
        np.add.at(touching, (sectors[1:][edge], sectors[:-1][edge]), 1)
    for a, b in itertools.combinations(range(len(YORK.sectors)), 2):
        pixels, names = touching[a, b] + touching[b, a], (YORK.sectors[a].name, YORK.sectors[b].name)
        walkable = b in YORK.neighbours[a] and YORK.crossing(a, b) is None
        assert pixels >= 25 if walkable else pixels <= 8, names


def test_the_arrows_reach_every_sector_and_every_target():
    stands, ways = (
        [in_world(sector.stand) for sector in YORK.sectors],
        [tw.Vector2(*w) for w in DIRECTIONS.values()],
    )
    for origin, neighbours in enumerate(YORK.neighbours):
        for among in (
            {*neighbours, origin},
            *([set(range(len(stands)))] if origin in YORK.landmarks else []),
        ):
            reached = [origin]
            for sector in reached:
                reached += {towards(stands, sector, way, among) for way in ways} - {*reached}
            assert {*reached} == among


def test_each_kind_of_scenery_has_a_picture_of_its_size():
    for kind, (width, height) in SCENERY.items():
        with Image.open(assets.ROOT / f"images/campus/{kind}.png") as picture:
            assert picture.size == (2 * width, 2 * height), kind


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "reads format = 1, but this one says 2"),
        ("format = 1", "", "does not say which"),
        ("trees = 260", "trees = ", r"not valid TOML.*line 4"),
        ("trees = 260", "tress = 260", "no setting 'tress' here. Did you mean 'trees'"),
        ("trees = 260", "trees = nan", "trees must be a number from 0 to 400, not nan"),
        ("[620, 250], [840, 290]", "[840, 290], [620, 250]", "lake crosses itself"),
        ("lake = [[440", "lake = [[9, 9], [9, 19], [19, 9]] # [[440", "lake covers .* at least 4000"),
        ('"cow"', '"caw"', "scenery 6: kind has 'caw', which is not known. Did you mean 'cow'"),
        ("[170, 400]", "[170, 900]", r"scenery 6: at is \[170, 900\], which is off the 1280x720"),
        ("[170, 400]", '[170, "400"]', "scenery 6: at must be two numbers"),
        ('name = "Green"', 'name = "Church"', "sector 'Church': two sectors have this name"),
        ('name = "Green"', f'name = "{"G" * 25}"', "sector 6: name must be text of 1 to 24"),
        ("stand = [620, 590]", "", "sector 'Green': stand is missing"),
        ("stand = [620, 590]", "stand = [900, 590]", "sector 'Green': stand is outside its outline"),
        ("stand = [620, 590]", "stand = [640, 430]", "sector 'Green': stand is in the lake"),
        ("stand = [680, 180]", "stand = [680, 90]", "sector 'High Street': stand must have .* hidden"),
        (
            "[[440, 80], [840, 80]",
            "[[200, 250], [200, 80], [840, 80]",
            "outline covers the stand of 'The Plough'",
        ),
        ('["School"]', '["Skool"]', "sector 'Green': borders has 'Skool'.*Did you mean 'School'"),
        ('["School"]', '"School"', "sector 'Green': borders must be a list"),
        ('["School"]', '["Green"]', "sector 'Green': borders names the sector itself"),
        ('["High Street", "Meadow"]', "[]", "no borders, bridges or boats lead from .* to 'The Plough'"),
        ('landmark = "beer"', 'landmark = "wine"', "sector 'The Plough': .*It is 'beer' or 'knowledge'"),
        ('landmark = "beer"', "", 'exactly two sectors must have landmark = "beer", not 1'),
        ('["High Street", "Green"]', '["School", "Green"]', "bridge 1: these two sectors are already joined"),
        ("[[650, 250], [640, 490]]", "[[650, 150], [640, 190]]", "bridge 1: route does not cross the lake"),
        ("[640, 400], [835", "[640, 690], [835", r"boat 1: route runs aground near \[\d+, \d+\]"),
        ("[[path]]", "[[sector]]\n" * 53 + "[[path]]", "sector must have 8 to 60 entries, not 61"),
        ("trees = 260", "road = [3]", "road 1: this must be a table"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_is_named_with_its_place(old, new, message):
    assert old in POND
    with pytest.raises(tw.InvalidValueError, match=message):
        read_map(POND.replace(old, new, 1))


def test_names_match_however_they_were_typed():
    name = "L\u2019\u00c9cole \U0001f469\u200d\U0001f52c"
    text = POND.replace('name = "School"', f'name = " {name}"').replace('"beer"', '"Beer"')
    chart = read_map(text.replace('["School"]', '["l\'e\u0301cole  \U0001f469\u200d\U0001f52c"]'))
    assert chart.index(name) in chart.neighbours[chart.index("Green")]
    assert chart.sectors[0].landmark == "beer"
