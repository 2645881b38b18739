import pytest

from tests.docs.surface import broken_promises, pinned, surface


def test_all_that_was_promised_to_programs_still_holds():
    assert list(broken_promises(pinned(), surface())) == []


OLD = {
    "Node": {"is": []},
    "Boat": {"is": ["Node"]},
    "Boat.sail": ["to", "speed=1", "*reef=False"],
    "Boat.mass": "2.0",
    "tidewright play --backend": {"choices": ["auto", "numpy"]},
}


@pytest.mark.parametrize(
    "change",
    [
        {"Boat.sail": None},
        {"Boat.sail": ["where", "speed=1", "*reef=False"]},
        {"Boat.sail": ["to", "gear=0", "speed=1", "*reef=False"]},
        {"Boat.sail": ["to", "*speed=1", "*reef=False"]},
        {"Boat.sail": ["to", "speed=2", "*reef=False"]},
        {"Boat.sail": ["to", "speed", "*reef=False"]},
        {"Boat.sail": ["to", "speed=1"]},
        {"Boat.sail": ["to", "speed=1", "*reef=False", "*crew"]},
        {"Boat.sail": "..."},
        {"Boat.mass": "3.0"},
        {"Boat": {"is": []}},
        {"tidewright play --backend": {"choices": ["auto"]}},
    ],
    ids=str,
)
def test_an_incompatible_change_is_caught(change):
    now = {name: value for name, value in (OLD | change).items() if value is not None}
    (complaint,) = broken_promises(OLD, now)
    assert complaint.startswith(*change)


@pytest.mark.parametrize(
    "change",
    [
        {"Boat.row": []},
        {"Boat.sail": ["to=None", "speed=1", "gear=0", "reef=False", "*crew=2", "**more"]},
        {"Boat.mass": None, "Node.mass": "2.0"},
        {"tidewright play --backend": {"choices": ["auto", "metal", "numpy"]}},
    ],
    ids=str,
)
def test_an_addition_passes(change):
    now = {name: value for name, value in (OLD | change).items() if value is not None}
    assert list(broken_promises(OLD, now)) == []
