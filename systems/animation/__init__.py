"""Timers, tweens and animations. They advance with the ticks, so they are saved and replayed."""
