from tidewright.matches.match import HUMAN
from tidewright.shell.title.assignment import ABSENT, SeatAssignment
from tidewright.systems.input.bindings import InputMap
from tidewright.systems.input.seating import Seating

BOT = "bot:normal"


def test_only_the_last_seats_are_ever_empty():
    assignment = SeatAssignment(4, 2, ["nonsense"])
    assert assignment.players == [BOT, BOT, ABSENT, ABSENT] and ABSENT not in assignment.choices(1)
    assert assignment.join(7, 3) == 3 and assignment.players == [BOT, BOT, BOT, HUMAN]
    assignment.seat(2, ABSENT)
    assert (assignment.present, assignment.claims) == ([BOT, BOT], {})


def test_a_waiting_players_seat_is_joined_first_and_a_full_table_refuses():
    assignment = SeatAssignment(2, 2, ["bot:hard", HUMAN])
    assert [assignment.join(device) for device in ("key", "key", 1, 2)] == [1, None, 0, None]
    assignment.leave(1)
    assert assignment.players == ["bot:hard", HUMAN]


def test_moving_to_a_bots_seat_swaps_with_it():
    assignment = SeatAssignment(2, 2, [HUMAN, "bot:hard"])
    assignment.join(1), assignment.join(1, 1)
    assert (assignment.players, assignment.claims) == (["bot:hard", HUMAN], {1: 1})


def test_a_spare_half_of_the_keyboard_goes_to_a_player_who_loses_their_pad():
    seating = Seating(InputMap(), [0, 1], {4: 0, "key2": 1})
    seating.set_pads([4])
    assert (seating.devices_of(0), seating.devices_of(1)) == ([4], ["key", "key2"])
    assert (seating.prompt("fire", 0), seating.prompt("fire", 1), seating.point((1, 1))[0].seat) == (
        "A",
        "Enter",
        1,
    )
    seating.set_pads([])
    assert (seating.unplugged, seating.devices_of(0), seating.prompt("fire", 0)) == ([0], ["key"], "Space")
