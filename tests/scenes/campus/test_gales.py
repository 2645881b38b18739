"""The lake's option."""

import pytest

import tidewright as tw
from tests.scenes.campus.positions import FOXES, HARES, MICE, OWLS, YORK, at, piece, position
from tidewright import turns
from tidewright.scenes.campus import state as s
from tidewright.scenes.campus.bot import Strategist
from tidewright.scenes.campus.gales import flooded
from tidewright.scenes.campus.map_file import map_text, read_map
from tidewright.scenes.campus.rules import Conquest


def stormy(pieces, **fields):
    state = s.StormyCampus(
        **vars(position(pieces, **fields)), wind="west", flood=[at("Derwent"), at("James")]
    )
    return turns.Referee(Conquest(4, {"lake": "gales"}), state=state)


@pytest.mark.parametrize(
    ("wind", "sectors"),
    [
        ("west", {"Greg's Place", "Topiary", "Derwent", "Quiet Place", "Spring Lane"}),
        ("south", {"Greg's Place", "Central Hall", "Berrick Saul", "Topiary", "Music"}),
        ("east", {"Greg's Place", "Central Hall", "Environment", "Music", "Goose Lawn"}),
        ("north", {"Physics", "Roger Kirk", "James", "Goose Lawn", "Heslington Lane"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_water_floods_the_shores_that_face_the_wind(wind, sectors):
    """Replays depend on these, whatever becomes of the solver."""
    assert {YORK.sectors[sector].name for sector in flooded(YORK, wind)} == sectors


def test_no_landmark_floods():
    text = map_text("mill_pond").replace('landmark = "beer"\n', "", 1)
    pond = read_map(text.replace('name = "Meadow"', 'name = "Meadow"\nlandmark = "beer"'))
    assert pond.index("Meadow") in flooded(read_map(map_text("mill_pond")), "east")
    assert pond.index("Meadow") not in flooded(pond, "east")


@pytest.mark.parametrize(("number", "seat", "floods"), [(3, MICE, True), (3, HARES, False), (2, MICE, False)])
def test_it_breaks_as_every_third_round_ends(number, seat, floods):
    referee = stormy({"Derwent": (OWLS, 5), "James": (MICE, 0), "Music": (FOXES, 2)}, round=number, seat=seat)
    referee.play(seat, s.Pass())
    left = [(s.NOBODY, 0)] * 2 if floods else [(OWLS, 5), (MICE, 0)]
    assert [piece(referee, name) for name in ("Derwent", "James", "Music")] == [*left, (FOXES, 2)]
    assert (referee.state.wind != "west") == floods


def test_a_team_whose_last_unit_is_swept_away_is_out_and_misses_its_turn():
    referee = stormy({"Wentworth": (OWLS, 1), "Derwent": (FOXES, 5)}, round=3, seat=MICE)
    assert s.Eliminated(FOXES) in referee.play(MICE, s.Pass())
    assert (referee.waiting, referee.state.round) == ((OWLS,), 4)


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_bot_takes_its_unit_off_the_ground_that_will_flood(level):
    referee = stormy({"James": (FOXES, 5), "Biology": (FOXES, 4)}, round=3, moves=1)
    bot = Strategist(referee.rules, FOXES, level, tw.RandomNumberGenerator(1))
    assert bot.choose(referee.view(FOXES), referee.legal(FOXES)).source == at("James")
    referee.state.flood = [at("Biology")]
    assert bot.choose(referee.view(FOXES), referee.legal(FOXES)).source == at("Biology")


def test_a_map_with_a_mistake_is_refused_as_it_is_chosen():
    with pytest.raises(tw.InvalidValueError, match="format"):
        Conquest(4, {"map": "name = 'Nowhere'"})
