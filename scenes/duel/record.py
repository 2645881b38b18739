"""What a castle has done in a match."""

from dataclasses import dataclass

import tidewright as tw


@tw.saved()
@dataclass
class Record:
    shots: int = 0
    """Casts included."""
    hit: int = 0
    """Enemy ships sunk by fireballs. The next two are those sunk by waves, and by specials."""
    swamped: int = 0
    smitten: int = 0
    backfires: int = 0
    pearls: int = 0
    landed: int = 0

    @property
    def sunk(self) -> int:
        return self.hit + self.swamped + self.smitten

    def count_sinking(self, cause: str) -> None:
        """`cause` names a field."""
        setattr(self, cause, getattr(self, cause) + 1)
