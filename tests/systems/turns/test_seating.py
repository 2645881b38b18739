import pytest

from tidewright.systems.input.bindings import InputMap
from tidewright.systems.turns.seating import TableSeating


@pytest.mark.parametrize(
    ("joined", "pads", "rumbled"),
    [
        ({1: 2, 2: 1}, [1, 2], [[], [2], [1]]),
        ({"key": 1, 1: 2}, [1], [[], [], [1]]),
        ({1: 1}, [1], [[], [1], [1]]),
        ({}, [1], [[], [1], [1]]),
        ({1: 1, 2: 2}, [2, 3], [[], [3], [2]]),
    ],
    ids=["a pad each", "keys and a pad", "passed round", "nobody joined", "one replaced"],
)
def test_a_pad_rumbles_for_its_holder_and_never_for_a_bot(joined, pads, rumbled):
    seating, felt = TableSeating(InputMap({}), [1, 2], joined), []
    seating.set_pads(pads)
    seating.rumble_pad = lambda pad, *strength: felt[-1].append(pad)
    for seat in range(3):
        felt.append([])
        seating.rumble(seat, 1, 1, 0.1)
    assert felt == rumbled
