"""The table, played through a mouse, keys and a pad."""

import pytest

import tidewright as tw
from tests.color_vision import least_difference
from tests.scenes.playtime.rooms import NORTH, SOUTH, room_of
from tidewright.scenes.playtime import GAME
from tidewright.scenes.playtime.rules.state import HIDDEN, Cheat, Lock, Pass, Plan
from tidewright.scenes.playtime.table import layout
from tidewright.scenes.playtime.table.effects import Puddle
from tidewright.scenes.playtime.table.hud import result
from tidewright.scenes.playtime.table.marks import PLAIN_AIMS
from tidewright.scenes.playtime.table.sheet import Sheet
from tidewright.testing import GameRunner

CAR, TEDDY, ENEMY = (3, 1), (0, 0), (3, 4)


class Player:
    def __init__(self, game):
        self.game, self.table, self.devices = game, game.scene, tw.VirtualDevices(game.tree)

    @property
    def side(self):
        return self.game.referee.state.sides[0]

    def point(self, where, lean=(0, 0)):
        """At a tile, or a box of the layout."""
        is_box = isinstance(where, layout.Box)
        self.devices.move_mouse(where.centre if is_box else (self.table.rug.place(where) + lean) * 40)
        self.game.step()

    def click(self, *places):
        for where in places:
            self.point(where)
            self.tap("mouse:left")

    def tap(self, *controls):
        for control in controls:
            self.hold(control)
            self.let_go(control)

    def hold(self, control, strength=1.0):
        self.devices.press(control, strength)
        self.game.step()

    def let_go(self, control):
        self.devices.release(control)
        self.game.step()

    def cast(self, key, tile, lean=(0, 0)):
        self.hold(key)
        self.point(tile, lean)
        self.let_go(key)
        self.settle()

    def settle(self):
        self.game.step(2)
        self.game.step_until(lambda: self.table.hurry() or not self.table.busy)


@pytest.fixture
def player():
    """Sunny is played through the table, and Luna by the test."""
    with GameRunner(GAME, players="human,bot", backend="numpy") as game:
        game._match.host._bots.clear()
        hands = ["scoot", "shield", "swap"], ["block", "oops", "bath"]
        room = room_of(
            {"car": CAR, "teddy": TEDDY, "top": (1, 0), "jack": (5, 0)},
            {"robot": ENEMY, "car": (6, 6)},
            hands,
        )
        vars(game.referee.state).update(vars(room))
        game.refresh()
        yield Player(game)


def test_a_team_is_drafted_and_placed_by_mouse_with_steps_back():
    with GameRunner(GAME, players="human,bot", backend="numpy") as game:
        player, cards = Player(game), list(layout.DRAFT.values())
        player.click(*cards[:4], layout.BUTTON)
        assert player.table.warning == "Pick 5 toys first."
        player.click(cards[4], cards[5])
        assert "Put one back" in player.table.warning
        player.click(cards[0], cards[5], layout.BUTTON, (3, 3))
        assert player.table.warning == "Toys start on your own row."
        player.click((0, 0), (1, 0))
        player.tap("mouse:right")
        player.click((6, 0), (2, 0), (0, 0), (5, 0), (3, 0), (4, 0))
        game.screenshot()
        player.click(layout.BUTTON)
        team = [(toy.kind, toy.tile[0]) for toy in player.side.toys]
        assert team == [("dinosaur", 2), ("car", 3), ("horse", 4), ("soldier", 5), ("robot", 6)]


def test_a_pad_drafts_and_places_a_team_and_leaves_the_next_player_no_trace():
    with GameRunner(GAME, players="human,human", backend="numpy") as game:
        player, seat = Player(game), game.referee.waiting[0]
        game.step(20)
        player.tap(
            "pad:a", *["pad:a", "pad:dpad_right"] * 5, "pad:y", "pad:dpad_left", "pad:right_stick_left"
        )
        player.tap(*["pad:a", "pad:dpad_right"] * 5, "pad:y")
        team = {toy.kind: toy.tile[0] for toy in game.referee.state.sides[seat].toys}
        assert team == {"teddy": 2, "soldier": 3, "robot": 4, "dinosaur": 5, "car": 6}
        game.step(20)
        player.tap("pad:a")
        table = player.table
        assert (table.viewer, table.pieces.by_toy, table.intent.picks) == (1 - seat, {}, [])
        assert (table.controls.draft_kind, table.controls.tile[0], table.controls.lean.x) == ("teddy", 3, 0)


def test_a_turn_by_mouse_with_free_aim_and_steps_back(player):
    player.click(CAR, (4, 2))
    assert player.table.warning == "That toy cannot move there."
    player.click((3, 2), (5, 5))
    steps = []
    for _ in range(4):
        steps.append(player.table.intent.step)
        player.tap("mouse:right")
    assert steps == ["ready", "aim", "move", "toy"]
    player.click(CAR, (3, 3))
    player.point((4, 6))
    assert [aim for *_, aim in player.table.aims] == [72]
    player.click((4, 6), layout.BUTTON)
    assert player.side.plan == Plan(0, CAR, (3, 3), 72)


def test_a_turn_and_a_cheat_by_keyboard_alone(player):
    player.tap("key:up", "key:down", "key:left", "key:left", "key:left")
    player.hold("key:q")
    player.tap("key:d")
    player.let_go("key:q")
    player.settle()
    assert player.side.toys[1].tile == (1, 1)
    player.tap(
        "key:up", "key:right", "key:space", "key:up", "key:space", "key:right", "key:a", "key:a", "key:space"
    )
    assert player.table.hud.hints[0] == ("Enter", "Lock in")
    player.tap("key:enter")
    assert player.side.plan == Plan(1, (1, 1), (1, 2), 2)


def test_a_turn_and_a_cheat_by_pad_where_one_stick_picks_tiles_and_the_other_aims(player):
    player.tap("pad:stick_right", "pad:stick_right", "pad:stick_up", "pad:left_shoulder")
    player.settle()
    assert player.side.toys[0].shield == 2
    player.tap("pad:a", "pad:stick_up", "pad:a")
    player.hold("pad:right_stick_left", 0.5)
    player.hold("pad:right_stick_up", 0.866)
    assert player.table.hud.hints[:2] == [("R stick", "Aim"), ("A", "Set the aim")]
    player.tap("pad:right_trigger", "pad:y")
    assert player.side.plan == Plan(0, CAR, (3, 2), 120)


@pytest.mark.parametrize("way", ["off the rug", "right click", "no target", "off the rug by pad"])
def test_a_cheat_that_is_cancelled_or_not_viable_stays_in_the_hand(player, way):
    player.click(CAR)
    key = "pad:left_shoulder" if "pad" in way else "key:w"
    player.hold(key)
    assert player.table.notes.card == ("shield", "Force Field")
    if way == "right click":
        player.tap("mouse:right")
    elif "pad" in way:
        player.tap("pad:dpad_down", "pad:dpad_down")
    else:
        player.point((-1, 1) if way == "off the rug" else ENEMY)
    player.let_go(key)
    player.settle()
    assert (player.side.hand, player.table.intent.step) == (["scoot", "shield", "swap"], "move")
    assert player.table.warning == ("Play it on one of your toys." if way == "no target" else "")


def test_the_side_of_a_tile_says_where_a_cheat_sends_its_toy_and_a_card_can_be_dragged(player):
    player.cast("key:q", CAR, (-0.7, 0.7))
    player.cast("key:e", TEDDY, (0.9, 0))
    assert [toy.tile for toy in player.side.toys] == [(2, 2), (5, 0), (1, 0), TEDDY]
    player.point(layout.HANDS[0][1])
    player.cast("mouse:left", TEDDY)
    assert (player.side.toys[3].shield, player.side.hand) == (2, ["", "", ""])


def test_hovering_explains_your_cards_and_both_piles_but_not_the_opponents_hand(player):
    table = player.table
    player.point(layout.HANDS[0][2])
    assert table.notes.card == ("swap", "Switcheroo")
    player.point(layout.HANDS[1][0])
    assert (table.notes.card, table.room.sides[1].hand) == (None, [HIDDEN] * 3)
    player.point(layout.PILES[1])
    assert table.notes.piles == [1]
    player.click(ENEMY)
    player.point((0, 3))
    assert table.inspected.who == (1, 0)
    player.game.play(Cheat(0, (0, 5)), seat=1)
    player.hold("pad:x")
    assert table.notes.piles == [0, 1]
    player.game.screenshot()


def test_the_button_drains_and_the_opponents_light_turns_green(player):
    def look():
        frame = player.game.screenshot().convert("RGB")
        boxes = layout.BUTTON, layout.LIGHT
        return [frame.getpixel((box.x + box.width - 22, 720 - box.centre.y)) for box in boxes]

    button, light = look()
    player.table.intent.left = 15
    player.game.play(Lock(), seat=1)
    player.settle()
    drained, lit = look()
    assert (
        button[0] - button[2] > 100 > drained[0] - drained[2] and lit[1] - lit[0] > 50 > light[1] - light[0]
    )


@pytest.mark.parametrize(
    ("clicks", "plan"),
    [
        ([], Plan(0, CAR, CAR, None)),
        ([TEDDY], Plan(1, TEDDY, TEDDY, None)),
        ([TEDDY, (0, 1)], Plan(1, TEDDY, (0, 1), None)),
        ([TEDDY, (0, 1), (0, 5)], Plan(1, TEDDY, (0, 1), NORTH)),
    ],
    ids=["nothing", "a toy", "a tile", "an aim"],
)
def test_when_time_runs_out_whatever_has_been_chosen_is_locked_in(player, clicks, plan):
    player.click(*clicks)
    if clicks:
        player.table.intent.left = 0.1
    ticks = player.game.step_until(lambda: player.side.locked, 1900)
    assert player.side.plan == plan and (clicks or ticks == pytest.approx(30 * 60, abs=2))


def test_the_others_cheat_keeps_a_half_made_plan_and_stops_the_timer_while_it_plays(player):
    player.click(CAR, (3, 3))
    left = player.table.intent.left
    player.game.play(Cheat(0, (0, 5)), seat=1)
    player.click(ENEMY, layout.BUTTON)
    assert player.table.busy and player.table.intent.left == left
    player.game.step_until(lambda: player.side.locked)
    assert player.side.plan == Plan(0, CAR, (3, 3), NORTH)


def test_a_plan_locked_while_the_cheat_that_spoils_it_is_in_the_air_is_reopened(player):
    player.click(CAR, (3, 3), ENEMY)
    player.table.intent.left = 0.5
    player.game.play(Cheat(1, CAR, (3, 0)), seat=1)
    player.tap("key:enter")
    player.settle()
    player.settle()
    intent = player.table.intent
    assert (player.side.locked, intent.step, intent.left) == (False, "move", pytest.approx(5, abs=0.2))
    assert player.table.warning == "A cheat has spoiled your plan!"


def test_the_table_shows_the_plan_that_the_rules_hold(player):
    player.click(TEDDY)
    player.game.play(Lock(0, (3, 3), NORTH))
    player.settle()
    assert [(toy.kind, to, aim) for toy, to, aim in player.table.aims] == [("car", (3, 3), NORTH)]


def test_a_spoiled_plan_reopens_with_at_least_five_seconds(player):
    player.click(CAR, (3, 3), ENEMY)
    player.table.intent.left = 0.5
    player.tap("key:enter")
    player.cast("key:w", CAR)
    player.game.play(Cheat(0, (3, 2)), seat=1)
    player.settle()
    intent = player.table.intent
    assert (intent.step, intent.toy, intent.left) == ("move", 0, pytest.approx(5, abs=0.1))
    assert player.side.toys[0].shield == 2


def test_the_window_is_short_but_slower_while_a_cheat_is_held(player):
    game = player.game
    game.play(Lock(0, (3, 3), NORTH))
    game.play(Lock(0, None, SOUTH), seat=1)
    game.play(Pass(), seat=1)
    player.settle()
    assert (player.table.intent.step, len(player.table.aims)) == ("window", 2)
    player.hold("key:w")
    game.step(60)
    player.point((3, 3))
    game.screenshot()
    player.tap("mouse:right")
    assert game.step_until(lambda: game.referee.state.turn == 2) == pytest.approx(155, abs=5)


def test_the_puddle_is_water_on_the_floor_and_the_toys_go_where_the_rules_say(player):
    table, spot = player.table, (2, 2)

    def blueness():
        x, y = table.rug.place(spot) * 40
        red, _, blue = player.game.screenshot().convert("RGB").getpixel((x - 45, 720 - y - 25))
        return blue - red

    dry = blueness()
    player.game.play(Cheat(2, spot), seat=1)
    player.game.step(85)
    assert blueness() > dry + 40 and table.pieces.by_toy[0, 0].position == table.rug.place((4, 0))
    player.game.step_until(lambda: not table.find_children(Puddle))


def test_a_knocked_out_toy_waits_in_its_box_and_is_put_back_by_a_click(player):
    game, state = player.game, player.game.referee.state
    state.phase, state.round, state.turn, state.sides[1].locked = "return", 3, 0, True
    state.sides[0].toys[0].tile, state.sides[0].toys[0].back = None, 3
    game.refresh()
    assert (player.table.pieces.by_toy[0, 0].position - layout.CHESTS[0]).length() < 3
    game.screenshot()
    player.click((3, 3))
    assert player.table.warning == "Pick a free tile of your start row."
    player.click((2, 0))
    player.settle()
    assert (player.side.toys[0].tile, state.phase) == ((2, 0), "prepare")


def test_the_tutorial_can_be_played_to_its_end():
    with GameRunner(GAME, tutorial=True, backend="numpy") as game:
        player = Player(game)

        def lesson(words):
            game.step_until(
                lambda: player.table.hurry() or (words in game.lesson.text and not player.table.busy)
            )

        game.confirm()
        for words, where in [
            ("Choose", (3, 1)),
            ("Send", (3, 3)),
            ("Turn", (3, 4)),
            ("Lock in", layout.BUTTON),
        ]:
            lesson(words)
            player.click(where)
        lesson("Slow motion")
        game.step(240)
        player.cast("key:w", (3, 3))
        lesson("let the attacks land")
        player.tap("key:enter")
        lesson("while you plan")
        player.cast("key:q", (1, 0))
        lesson("tapped")
        player.click((1, 0), (1, 1), (5, 1), layout.BUTTON)
        assert player.table.warning == "Follow the lesson for now."
        player.tap("mouse:right")
        player.click((1, 4), layout.BUTTON)
        lesson("A knockout")
        game.confirm()
        assert (game.lesson, player.side.knockouts, player.side.toys[2].health) == (None, 1, 6)


@pytest.mark.parametrize(
    ("winner", "knockouts", "standing", "text"),
    [
        (1, (2, 5), CAR, "Luna wins on knockouts, 5 to 2"),
        (1, (3, 2), None, "Luna wins: Sunny has no toy left on the rug"),
        (0, (4, 3), CAR, "Sunny wins, 4 to 3 after 12 rounds"),
        (None, (3, 3), CAR, "A draw: 3 all after 12 rounds"),
    ],
)
def test_the_heading_says_why_the_match_ended(winner, knockouts, standing, text):
    room = room_of({"car": standing}, {"robot": ENEMY})
    room.winner, (room.sides[0].knockouts, room.sides[1].knockouts) = winner, knockouts
    assert result(room, 5) == text


def test_the_page_of_a_returning_toy_names_no_round_that_has_passed(player):
    sheet, toy = player.table.find_children(Sheet)[0], player.table._fresh("car")
    assert sheet._standing(toy) == "Sunny's, coming back"
    toy.back = 3
    assert sheet._standing(toy) == "Sunny's, back in round 3"


def test_the_teams_and_their_aims_on_the_rug_differ_to_colour_blind_eyes():
    assert min(least_difference(layout.COLORS), least_difference([*PLAIN_AIMS, "#a3c796"])) >= 20
