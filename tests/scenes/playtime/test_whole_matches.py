"""What must hold after every command of every match."""

import dataclasses
import random
import shutil

import pytest

import tidewright as tw
from tests.scenes.playtime.rooms import random_moves
from tidewright import turns
from tidewright.cli import main
from tidewright.scenes.playtime.bot import Child
from tidewright.scenes.playtime.rules import catalog
from tidewright.scenes.playtime.rules.catalog import TOYS, UNIVERSAL
from tidewright.scenes.playtime.rules.grid import ON_RUG, seen_by
from tidewright.scenes.playtime.rules.playtime import Playtime
from tidewright.scenes.playtime.rules.state import Deploy, Lock, Queue, Room, Side
from tidewright.systems.turns.bots import decide


def mirrored(value, name=""):
    """A state or command with the seats swapped and the rug turned half round."""
    if value is None:
        return None
    if dataclasses.is_dataclass(value):
        return type(value)(**{field: mirrored(item, field) for field, item in vars(value).items()})
    if isinstance(value, list):
        return [mirrored(item, name) for item in (value[::-1] if name == "sides" else value)]
    if name in ("tile", "to", "toward", "start", "blocks"):
        return seen_by(1, value)
    if name in ("toy", "partner") and isinstance(value, tuple):
        return 1 - value[0], value[1]
    return (
        1 - value
        if name in ("seat", "priority", "winner")
        else (value + 180) % 360
        if name == "aim"
        else value
    )


def check_a_match(seed):
    referee, twin = (turns.Referee(Playtime(), seed, state=Room([Side(), Side()], first)) for first in (0, 1))
    for count, (seat, command) in enumerate(random_moves(referee, seed, shared=seed % 2)):
        referee.play(seat, command)
        twin.play(1 - seat, mirrored(command))
        state = referee.state
        assert count < 1000 and twin.state == mirrored(state)
        taken = [toy.tile for side in state.sides for toy in side.toys if toy.tile] + state.blocks
        assert len(set(taken) & ON_RUG) == len(taken)
        for side in state.sides if state.phase != "setup" else ():
            cards = sorted(filter(None, side.deck + side.hand + side.used))
            assert len(cards) == 12 and cards == sorted(
                [*UNIVERSAL, *(TOYS[toy.kind].cheat for toy in side.toys)]
            )
    assert referee.state.round <= 12


@pytest.mark.parametrize("seed", range(6))
def test_a_random_match_ends_keeps_twelve_cards_a_deck_and_mirrors_when_the_seats_are_swapped(seed):
    check_a_match(seed)


@pytest.mark.slow
def test_many_random_matches():
    for seed in range(100, 300):
        check_a_match(seed)


def with_other_secrets(state, seat, rng):
    """The same match as far as `seat` can know."""
    state = turns.copy_state(state)
    other = state.sides[1 - seat]
    rng.shuffle(state.sides[seat].deck)
    cards = [*other.deck, *filter(None, other.hand)]
    rng.shuffle(cards)
    other.hand = [card and cards.pop() for card in other.hand]
    rng.shuffle(other.hand)
    other.deck, other.queue = cards, []
    if state.phase == "setup":
        other.toys = []
    elif state.phase == "prepare":
        other.plan, other.sealed = None, not other.sealed
    return state


@pytest.mark.parametrize("shared", [False, True])
def test_views_and_legal_commands_do_not_depend_on_the_others_secrets(shared):
    rules, rng, changed = Playtime(), random.Random(1), 0
    referee = turns.Referee(rules, 7)
    for mover, command in random_moves(referee, 7, shared):
        for seat in (0, 1):
            twin = turns.Referee(rules, state=with_other_secrets(referee.state, seat, rng))
            changed += twin.state != referee.state
            assert (twin.view(seat), twin.view(None)) == (referee.view(seat), referee.view(None))
            assert twin.legal(seat) == referee.legal(seat)
        assert rules.foresee(referee.view(mover), mover, command) == ""
        referee.play(mover, command)
    assert changed > 100


@pytest.mark.parametrize("kind", [Deploy, Lock, Queue])
def test_the_other_seat_is_told_the_same_whatever_was_chosen(kind):
    rules = Playtime()
    referee = turns.Referee(rules, 2)
    for seat in () if kind is Deploy else (0, 1):
        referee.play(seat, referee.legal(seat)[0])
    choices = [
        Queue(**vars(one)) if kind is Queue else one
        for one in referee.legal(0)
        if issubclass(kind, type(one))
    ]
    told = set()
    for command in choices:
        twin = turns.Referee(rules, state=turns.copy_state(referee.state))
        told.add(repr(([rules.reveal(event, 1) for event in twin.play(0, command)], twin.view(1))))
    assert len(choices) > 4 and len(told) == 1


def test_bots_mix_their_choices():
    referee = turns.Referee(Playtime(), 2)
    for seat in (0, 1):
        referee.play(seat, referee.legal(seat)[0])
    bots = [Child(referee.rules, 0, "hard", tw.RandomNumberGenerator(seed)) for seed in range(20)]
    assert len({decide(bot, referee) for bot in bots}) > 2


@pytest.mark.parametrize("level", ["easy", "normal", "hard"])
def test_a_bot_beats_random(level):
    winners = [turns.play_out(Playtime(), Child, [level, "random"], seed).winner for seed in range(4)]
    assert winners.count(0) >= 3


def test_a_replay_verifies(tmp_path):
    path = str(tmp_path / "a.replay")
    assert (
        main(
            ["simulate", "playtime", "--players", "bot:hard,bot:easy", "--backend", "numpy", "--record", path]
        )
        == 0
    )
    assert main(["verify", path, "--backend", "numpy"]) == 0


@pytest.mark.parametrize(
    ("file", "old", "new", "fault"),
    [
        ("toys", "health = 8", "health = 0", "toys.toml, teddy: health must be from 1 to 10, not 0"),
        ("toys", "health = 8", 'health = "8"', "health must be a whole number"),
        ("toys", "health = 8", "helth = 8", "health is missing"),
        ("toys", "spread = 140", "spread = 140, wide = 1", "teddy.attack: 'wide' means nothing here"),
        ("toys", "far = 1.7", "far = nan", "far must be from"),
        ("toys", '"knight", steps = 1, jumps = true', '"knight", steps = 1', "needs jumps"),
        ("toys", 'cheat = "hug"', 'cheat = "peas"', "a cheat of its own"),
        ("toys", "[teddy]", "[teddy", "toys.toml cannot be read"),
        ("cheats", "shield = 2", "sheild = 2", "'sheild' means nothing here"),
        ("cheats", "block = 1", "heal = 1", "block: heal needs the target friend or enemy"),
        ("cheats", "swap = 1", "swap = 1, heal = 1", "no other effect"),
    ],
    ids=range(11),
)
def test_a_fault_in_the_data_is_named(tmp_path, file, old, new, fault):
    for name in ("toys", "cheats"):
        shutil.copy(catalog.FOLDER / f"{name}.toml", tmp_path)
    path = tmp_path / f"{file}.toml"
    path.write_text(path.read_text().replace(old, new), encoding="utf-8-sig", newline="\r\n")
    with pytest.raises(tw.InvalidValueError, match=fault):
        catalog.load(tmp_path)


def test_the_hosts_command_is_legal_in_every_phase():
    referee, phases = turns.Referee(Playtime(), 3), set()
    for mover, command in random_moves(referee, 3):
        for seat in referee.waiting:
            assert referee.check(seat, referee.rules.time_limit(referee.state, seat).command) == ""
            assert Playtime(2, {"clock": "off"}).time_limit(referee.state, seat) is None
        phases.add(referee.state.phase)
        referee.play(mover, command)
    assert phases == {"setup", "prepare", "window", "return"}
