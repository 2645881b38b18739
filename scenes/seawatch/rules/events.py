"""What happens. People are counted in stones of ten."""

from tidewright import turns
from tidewright.scenes.seawatch.rules.commands import Offer


class ShipEvent(turns.Event):
    seat: int


class CharacterChosen(ShipEvent):
    character: str


class PortChosen(ShipEvent):
    port: int


class TurnBegan(ShipEvent):
    pass


class Fed(ShipEvent):
    eaten: int
    fell_ill: bool
    lost: int


class Restocked(ShipEvent):
    goods: tuple[int, int, int]


class Moved(ShipEvent):
    way: tuple[int, ...]
    towed: bool = False


class Searched(ShipEvent):
    hex: int
    roughness: int
    chance: int
    """In per cent; 0 on a hex that has gone quiet."""
    found: int = 0
    medicine: int = 0
    fell_ill: bool = False


class Refused(ShipEvent):
    port: int


class Barred(ShipEvent):
    """The Globetrotter has come back to the last port entered."""

    port: int


class Entered(ShipEvent):
    port: int
    landed: int
    broke_through: bool = False


class Offered(ShipEvent):
    offer: Offer


class Traded(ShipEvent):
    offer: Offer


class Declined(ShipEvent):
    offer: Offer


class RoundBegan(turns.Event):
    round: int
    roughness: tuple[int, ...]


class CallHeard(turns.Event):
    hex: int
    people: int


class ContactLost(turns.Event):
    hex: int
    people: int


class SeasonEnded(turns.Event):
    winner: int | None
