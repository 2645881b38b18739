import pytest

from tidewright.shell.window.clock import MAX_CATCH_UP, TickClock


@pytest.mark.parametrize("frames_a_second", [24, 60, 144])
def test_any_frame_rate_gives_sixty_ticks_a_second(frames_a_second):
    clock = TickClock()
    assert sum(clock.ticks_due(1 / frames_a_second) for _ in range(10 * frames_a_second)) in (599, 600)


def test_the_remainder_becomes_the_blend():
    clock = TickClock()
    assert (clock.ticks_due(1.25 / 60), clock.blend) == (1, pytest.approx(0.25))


def test_a_stall_is_not_caught_up():
    clock = TickClock()
    assert [clock.ticks_due(5.0), clock.ticks_due(0.0)] == [MAX_CATCH_UP, 0]
