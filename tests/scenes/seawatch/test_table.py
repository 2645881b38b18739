"""The game on screen, through a keyboard, a mouse and a pad."""

import contextlib
import itertools

import numpy as np
import pytest

import tidewright as tw
from tests.color_vision import least_difference
from tests.scenes.seawatch.voyages import CRETE, FAIR, MALTA, NO, SOMEBODY, YES, arrange, docked, season, ship
from tests.systems.net.sitting import Sitting, run_until
from tidewright.scenes import seawatch
from tidewright.scenes.seawatch import look, tutorial
from tidewright.scenes.seawatch.dialogs.helm import Caution, Helm
from tidewright.scenes.seawatch.dialogs.trade import Trade
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules import commands as do
from tidewright.scenes.seawatch.rules import events as ev
from tidewright.scenes.seawatch.table import terminal
from tidewright.scenes.seawatch.table.fleet import Course, Fleet
from tidewright.scenes.seawatch.table.layout import CARD_HEIGHT
from tidewright.scenes.seawatch.table.reports import report_of

KEYS = {"left": "key:left", "right": "key:right", "up": "key:up", "down": "key:down", "ok": "key:enter"}
KEYS |= {"back": "key:backspace", "undo": "key:z", "stay": "key:x"}
PAD = {way: f"pad:dpad_{way}" for way in ("left", "right", "up", "down")}
PAD |= {"ok": "pad:a", "back": "pad:b", "undo": "pad:x", "stay": "pad:y"}


class Player:
    def __init__(self, game, controls=KEYS, water=False):
        self.game, self.table, self.controls = game, game.scene, controls
        self.devices = tw.VirtualDevices(game.tree)
        if not water:  # which is most of a tick's cost
            self.table.sea.process_mode = tw.ProcessMode.DISABLED
            game.tree.time_scale = 4

    @property
    def ships(self):
        return self.game.referee.state.ships

    def settle(self):
        self.game.step(2)
        self.game.step_until(lambda: not self.table.busy, 2000)

    def press(self, presses):
        for name in presses.split():
            self.devices.tap(self.controls[name])
            self.settle()

    def click(self, *targets):
        """Each is a hex, or a button's name or text."""
        for target in targets:
            if isinstance(target, int):
                self.devices.click(tw.Vector2(*board.CENTRES[target]) * 40)
            else:
                buttons = self.table.dialog.find_children(tw.Button)
                self.devices.click(next(one for one in buttons if target in (one.name, one.text, one.action)))
            self.settle()

    def radio(self):
        self.game.step(90)
        return " ".join(line for line, _ in self.table.terminal.lines)


@pytest.fixture
def sit():
    games = []

    def sit(players="human,human", controls=KEYS, water=False, **settings):
        settings = settings or {"players": players, "options": FAIR}
        games.append(tw.testing.GameRunner("seawatch", backend="numpy", **settings))
        return Player(games[-1], controls, water)

    yield sit
    for game in games:
        game.close()


@pytest.mark.parametrize("controls", [KEYS, PAD], ids=["keyboard", "pad"])
def test_a_voyage_without_the_mouse(sit, controls):
    player = sit("human", controls)
    player.game.referee.dice.rig([SOMEBODY, 2, NO, YES])
    player.press("right ok right right right ok")
    assert (player.ships[0].character, player.ships[0].hex) == ("seawolfe", CRETE)
    player.press("right ok")
    assert player.ships[0].hold == (5, 2, 1)
    player.press("undo ok")
    assert player.ships[0].hold == (3, 3, 2)
    player.press("up up ok")
    assert (player.ships[0].hex, player.ships[0].people) == (67, 2)
    assert "PETREL HEX 67: 20 PEOPLE IN DISTRESS" in player.radio()
    player.press("down down ok ok ok")
    assert player.ships[0].saved == 2
    assert [one.verdict for one in player.table.log.answers[CRETE]] == ["refused", "admitted"]
    assert "CRETE TO PETREL: YOU MAY ENTER. 20 SAFE." in player.radio()


def test_the_mouse_chooses_adjusts_and_sails(sit):
    player = sit("human")
    player.game.referee.dice.rig([NO])
    player.click("doctor", MALTA)
    assert "Ships start in" in player.table.dialog.notice
    player.click(CRETE, "food more")
    assert player.table.dialog.notice == "The port gives 10 units this round."
    player.click("medicine less", "food more")
    assert (player.table.cards[0].ship.hold, player.ships[0].hold) == ((4, 5, 1), (0, 0, 0))
    player.click("Load these", "undo", "Full galley", 50)
    assert player.table.dialog.notice == "That is 3 hexes away by sea, and your ship sails 2."
    player.click(85)
    assert (player.ships[0].hex, player.ships[0].hold) == (85, (2, 7, 0))
    assert player.table.marks.quiet == {85: 4}


def test_the_cursor_reaches_every_choice_from_every_hex(sit):
    marks = sit("human").table.marks
    for start in list(board.CENTRES)[::3]:
        choices, found = dict.fromkeys((start, *board.within(start, 3)), False), [start]
        for here in found:
            for way in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                marks.offer(choices, here)
                marks.step(*way)
                found += [marks.cursor] * (marks.cursor not in found)
        assert set(found) == set(choices)


def test_a_stick_moves_the_cursor_one_step_for_each_push(sit):
    player = sit("human")
    arrange(player.game, ship(fuel=9))
    for right, up in ((0.5, 0), (0.9, 0.3), (0.7, 0.4), (1, 0), (0, 0)):
        player.devices.press("pad:stick_right", right)
        player.devices.press("pad:stick_up", up)
        player.game.step()
    assert player.table.marks.cursor == 94


def test_a_dangerous_move_is_marked_and_needs_a_second_thought(sit):
    player = sit("human")
    arrange(player.game, ship(fuel=2))
    assert set(player.table.marks.choices) == {93, *board.within(93, 2)}
    assert (player.table.marks.choices[92], player.table.marks.choices[94]) == (False, True)
    player.press("right ok")
    assert isinstance(player.table.dialog, Caution)
    assert player.table.dialog.notice.startswith("Stranding")
    player.press("back")
    assert isinstance(player.table.dialog, Helm)
    player.press("right ok right ok")
    assert player.ships[0].hex == 94


def test_starvation_needs_a_second_thought_even_when_every_other_move_means_hunger(sit):
    player = sit("human")
    arrange(player.game, ship(fuel=9, people=2, food=1))
    assert {found[0].split(":")[0] for found in player.table.dialog.dangers.values()} == {
        "Hunger",
        "Starvation",
    }
    player.click(94)
    assert isinstance(player.table.dialog, Caution) and player.table.dialog.notice.startswith("Starvation")
    player.click("Think again", 91)
    assert player.ships[0].hex == 91


def test_an_undone_move_puts_the_ship_straight_back(sit):
    player = sit("human")
    arrange(player.game, ship(fuel=9), quiet={95: 4})
    player.click(95)
    player.game.tree.time_scale = 1
    player.devices.tap("key:z")
    player.game.step(3)
    assert player.table.fleet.vessels[0].position.distance_to(board.BERTHS[93]) < 0.3


def test_the_dialogs_promise_only_what_will_happen(sit):
    player = sit("human")
    arrange(player.game, ship("globetrotter", MALTA, fuel=3, people=1, food=5, last_port=MALTA))
    assert player.table.dialog.remark == "Stay at Malta."
    assert "hurry" not in [button.action for button in player.table.dialog.find_children(tw.Button)]
    arrange(player.game, docked("doctor", restocks=5))
    assert player.table.dialog.remark == "Stay in Crete, which gives one fuel next round."
    arrange(player.game, ship(at=MALTA), phase="act", asks=1)
    assert player.table.dialog.remark == "An empty ship is always let in."
    player.click("Enter")
    assert player.ships[0].docked


@pytest.mark.parametrize(
    ("event", "sentence"),
    [
        (
            ev.Offered(0, do.Offer(1, food=-2, people=1)),
            "Asks Halcyon to take on 10 people, and hand over 2 food.",
        ),
        (ev.Traded(0, do.Offer(1, food=-2)), "Halcyon hands over 2 food."),
        (ev.Restocked(0, (4, -3, 0)), "Takes on 4 fuel, and gives back 3 food."),
        (
            ev.Searched(0, 93, 0, 30, found=1, medicine=1),
            "10 people are taken aboard. 1 medicine is used, but they catch the illness aboard.",
        ),
    ],
)
def test_a_report_tells_the_whole_of_what_happened(event, sentence):
    assert report_of(event, season(ship(people=2, ill=True), ship("doctor"))).sentence == sentence


def test_a_host_and_a_guest_trade_and_each_is_told_whom_they_wait_for(tmp_path):
    with contextlib.closing(Sitting(seawatch.GAME, ["human", "remote"], tmp_path)) as sitting:
        ships = ship(fuel=4), ship("globetrotter", 94, food=5)
        vars(sitting.referee.state).update(vars(season(*ships, phase="act")))
        sitting.table._presenter.jump()
        host, guest = sitting.table, sitting.join(1).display_tree.current_scene
        for table in (host, guest):
            table.sea.process_mode, table.get_tree().time_scale = tw.ProcessMode.DISABLED, 8
        run_until(sitting, lambda: host.legal)
        assert (guest.watch.seat, guest.watch.sentence) == (0, "Waiting for this captain's orders.")
        assert host.submit(do.Offer(1, fuel=1, food=-2))
        run_until(sitting, lambda: guest.legal and not host.busy)
        assert (host.watch.seat, host.watch.sentence) == (1, "Waiting for an answer to the offer.")
        assert guest.dialog.title == "Petrel makes an offer" and guest.submit(do.Reply(True))
        run_until(sitting, lambda: host.legal and not guest.busy)
        assert [card.ship.hold for card in guest.cards] == [(3, 2, 0), (1, 3, 0)]
        assert guest.view.attitudes == host.view.attitudes == {}


def test_a_ship_with_no_choice_is_towed_without_a_question(sit):
    player = sit("human")
    arrange(player.game, ship())
    player.press("stay")
    assert player.table.fleet.vessels[0].position.distance_to(board.BERTHS[92]) < 0.3


def test_two_people_trade_by_pad(sit):
    player = sit(controls=PAD)
    arrange(player.game, ship(fuel=4), ship("globetrotter", 94, food=5), phase="act")
    player.press("ok")
    assert isinstance(player.table.dialog, Trade)
    player.press("back ok ok right right right ok ok")
    assert [card.ship.hold for card in player.table.cards] == [(3, 2, 0), (1, 3, 0)]
    player.press("right ok")
    assert (player.table.viewer, player.table.dialog.remark) == (
        1,
        "You would take on 1 fuel, and hand over 2 food.",
    )
    player.press("ok")
    assert [one.hold for one in player.ships] == [(3, 2, 0), (1, 3, 0)]
    player.press("stay")
    assert player.table.viewer == 1


def test_hurrying_shortens_a_bots_turn(sit):
    def ticks(hurry):
        player = sit("human,bot:normal")
        player.game.tree.time_scale = 1
        arrange(player.game, docked("doctor", fuel=1), docked("seawolfe", 4, fuel=9, food=9), seat=1)
        player.devices.tap(*["key:f"] * hurry)
        return player.game.step_until(lambda: player.table.legal)

    assert ticks(True) < 0.6 * ticks(False)


def test_the_ending_counts_everyone(sit):
    player = sit()
    ships = ship(at=MALTA, people=3, saved=8, lost=1), ship("doctor", saved=4, lost=2, people=1)
    arrange(player.game, *ships, phase="act", rolls=[YES])
    player.press("ok")
    assert player.table.ending.visible and (player.game.tree.finished, player.game.tree.winner) == (True, 0)
    assert player.table.ending.lines == (
        "150 people reached safety",
        "30 people died on the way. 10 are still at sea.",
        "Petrel reached the goal of 100 in round 1.",
    )
    player.press("stay")
    assert player.table.ending.folded


@pytest.mark.parametrize("count", [2, 3, 4])
def test_ships_that_share_a_hex_keep_their_hulls_apart(count):
    position = season(*[ship(at=MALTA) for _ in range(count)])
    places = [tw.Vector2(*Fleet.mooring(position, seat)) for seat in range(count)]
    assert all(abs(a.x - b.x) > 0.8 or abs(a.y - b.y) > 0.5 for a, b in itertools.combinations(places, 2))


def test_a_ports_name_is_over_the_clouds_and_under_no_ship_of_its_own(sit):
    player = sit("human")
    arrange(player.game, ship(at=MALTA))
    player.settle()
    table, vessel = player.table, player.table.fleet.vessels[0]
    name = next(one for one in table.sea.find_children(tw.Sprite2D) if one.texture == "seawatch/name_90.png")
    assert name.z_index > max(vessel.z_index, table.sea._new_cloud((0, 0), 1).z_index)
    assert vessel.position.y - name.position.y > 0.65  # which also clears its count of people


def test_a_jump_in_the_middle_of_a_rescue_leaves_nothing_behind(sit):
    player = sit("human")
    arrange(player.game, ship(fuel=9, food=4), rolls=[SOMEBODY, 1])
    player.game.play(do.Stay())
    player.game.step_until(lambda: len(player.game.tree.world.query(Course)) == 2)
    player.table._presenter.jump()
    player.game.step()
    assert len(player.game.tree.world.query(Course)) == 1
    assert player.table.cards[0].ship.people == 1 and isinstance(player.table.dialog, Helm)


def test_the_terminal_types_a_letter_at_a_time(sit):
    player = sit("human")
    radio = player.table.terminal
    radio.report("mayday")
    player.game.step(3)
    row = radio._cells[len(terminal.GREETING)]
    assert "".join(chr(32 + cell.frame) for cell in row if cell.visible) == "MAY" + terminal.CURSOR


def test_a_ship_is_an_entity_that_a_system_sails_and_that_leaves_a_wake(sit):
    player = sit("human", water=True)
    game, water = player.game, player.table.sea.water
    arrange(game, ship(fuel=9))
    ((_, _, hull, place),) = game.tree.world.query(Course, tw.Hull, tw.Transform)
    astern = np.subtract(
        [(board.BERTHS[94][0] + x, board.BERTHS[94][1]) for x in (-0.3, 0, 0.3)], water.position
    )
    game.play(do.Sail(95))
    game.step_until(lambda: place.position.x > board.BERTHS[95][0] - 0.4)
    columns, rows = (astern / water.cell_size).astype(int).T
    assert hull.in_water and water.solver.foam[rows, columns].min() > 0.3
    assert np.abs(water.solver.surface[rows[0] - 3 : rows[0] + 4, columns]).max() > 0.005


def test_the_sea_that_is_seen_is_rough_where_the_rules_say(sit):
    player = sit(water=True, players="human", seed=4)
    sea = player.table.sea
    volume, roughness = sea.water.solver.volume, np.array(player.game.referee.state.roughness)
    for instrument in player.table.screen.get_children():
        instrument.visible = False
    still = np.array(player.game.screenshot().convert("L"), float)
    player.game.step(80)
    berths = np.array([*board.BERTHS.values()])
    columns, rows = ((berths - board.BED_CORNER) / board.BED_CELL).astype(int).T
    foam, flow = sea.water.solver.foam[rows, columns], np.hypot(*sea.water.solver.velocity[rows, columns].T)
    assert np.all(np.diff([foam[roughness == level].mean() for level in range(4)]) > 0.03)
    assert flow[roughness == 3].mean() > 2 * flow[roughness == 0].mean()
    assert sea.water.solver.volume == pytest.approx(volume, rel=1e-3)
    picture = np.abs(np.array(player.game.screenshot().convert("L")) - still)
    patches = [picture[720 - y - 6 : 720 - y + 14, x - 14 : x + 14] for x, y in (berths * 40).astype(int)]
    change = np.array([patch.mean() for patch in patches])
    assert np.median(change[roughness == 3]) > 3 * np.median(change[roughness == 0])


def test_a_call_is_charted_with_its_drift_and_leaves_the_chart_when_answered(sit):
    player = sit(challenge="last-fuel")
    player.settle()
    (boat,) = player.table.boats.boats
    assert (boat.people, boat.rounds_left, boat.track) == (2, 8, (107, 106, 94))
    player.press("stay stay")
    assert player.table.boats.boats == [boat] and boat.position.distance_to(board.BERTHS[94]) < 0.01
    assert player.table.dialog.remark == "Stay at hex 93, and search for 20 people."
    assert player.table.dialog.advice == "The chance of finding them is 45%. Contact lasts 5 more rounds."
    player.press("stay stay")
    assert (player.table.boats.boats, player.ships[0].people) == ([], 2)
    player.click(91, MALTA, "Ask to enter")
    assert (player.game.score, player.table.ending.lines[2]) == (6, "Everyone was ashore in round 6.")


def test_larger_text_takes_effect_in_mid_turn_and_covers_no_more_of_the_sea(sit):
    player = sit("human,human,human,human")
    arrange(player.game, *[ship(fuel=9) for _ in range(4)])
    usual, table = player.table.dialog.get_global_rect(), player.table
    player.game.tree.text_scale = 1.3
    player.settle()
    larger = table.dialog.get_global_rect()
    assert larger.size.y == pytest.approx(1.3 * usual.size.y) and larger.end.x == pytest.approx(usual.end.x)
    edges = [
        x for card in table.cards for x in (card.position.x, card.position.x + card.width * card.scale.x)
    ]
    assert edges == sorted(edges) and edges[-1] < 1280 and larger.position.y > 1.3 * CARD_HEIGHT


def test_the_ships_colours_stay_apart_for_the_colour_blind(sit):
    table = sit("human").table
    table.get_tree().color_blind = True
    assert least_difference([look.ship_color(table, seat) for seat in range(4)]) >= 20


def test_the_tutorial_is_played_to_its_end(sit):
    player = sit(tutorial=True)

    def lesson(words, *clicks):
        player.game.step_until(lambda: words in player.game.lesson.text and not player.table.busy, 2000)
        player.click(*clicks)

    lesson("captain of")
    player.game.confirm()
    lesson("Balanced", "Balanced")
    assert player.game.referee.state.roughness_at(tutorial.STORM) == 3
    for words in ("distress call", "very rough"):
        lesson(words)
        player.game.confirm()
    lesson("Sail there", 53)
    assert player.table.dialog.notice == "Follow the lesson for now."
    lesson("Sail there", tutorial.CALL)
    lesson("trade", "Trade: Halcyon", "food more", "Make the offer")
    lesson("End your turn", "End turn")
    lesson("Sail back", tutorial.ALICANTE)
    lesson("**Ask**", "Ask to enter")
    lesson("Refused", "Ask again")
    for words in ("are safe", "wins"):
        lesson(words)
        player.game.confirm()
    assert (player.game.lesson, player.ships[0].saved, player.ships[0].lost) == (None, 2, 0)
