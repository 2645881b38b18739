"""The duel's numbers, in metres and seconds. Seat 0 is on the left."""

TEAM_NAMES = ("Red", "Blue")
TEAM_ART = ("red", "blue")
TEAM_COLORS = ("#ff6a52", "#5aa2ff")
LIVES = 5

WIDTH, HEIGHT = 48.0, 27.0
SEA_LEVEL = 7.5

# Distances from a castle's own edge of the screen.
HARBOUR = 5.0
SHORE = 7.2
MORTAR = 5.3
MORTAR_HEIGHT = 15.8
BARREL_LENGTH = 1.4

AIM_SPEED = 17.0
NEAREST_AIM = 8.0
RELOAD = 2.6
FIREBALL_RADIUS = 0.35
FIREBALL_GRAVITY_SCALE = 2.0
CRATER_RADIUS, CRATER_DEPTH = 2.4, 0.95

SHIP_SIZE = (2.6, 0.8)
SHIP_DRAFT = 0.35
SHIP_SPEED = 1.25
SHIP_DRAG = 1.0
WAVE_DRIFT = 2.0
SHIPS_AT_START = (11.0, 17.0)
# Launches quicken until no gunner can keep up, so every match ends.
FIRST_LAUNCH_INTERVAL, LAST_LAUNCH_INTERVAL, QUICKENING_TIME = 3.8, 1.3, 70.0
SINKING_TIME = 4.0


def heading(seat: int) -> float:
    return 1.0 if seat == 0 else -1.0


def from_edge(seat: int, distance: float) -> float:
    """The x that lies `distance` from a seat's own edge. Given an x, it returns the distance."""
    return distance if seat == 0 else WIDTH - distance


def flight_time(seat: int, target: float) -> float:
    return 1.55 + 0.016 * from_edge(seat, target)


def scatter(seat: int, target: float) -> float:
    """The furthest that a shot can land from its aim."""
    return 0.5 + 0.045 * from_edge(seat, target)
