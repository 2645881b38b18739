"""Moves the player's replays, settings and user data, for a process and for all that it starts."""

VARIABLES = ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")
"""platformdirs reads the first two on Linux and macOS, and the last on Windows."""


def moved_to(folder):
    return dict.fromkeys(VARIABLES, str(folder))
