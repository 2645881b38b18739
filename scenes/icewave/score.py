"""What tricks are worth, and how a combo, the peak and the crowd multiply them."""

from __future__ import annotations

import tidewright as tw

TURNS = {"Carve": 40, "Bottom turn": 80, "Lip turn": 100, "Bank turn": 100}
HOLDS = {"Soaker": 120, "Tube": 250}
AIRS = {"Air": 40, "Big air": 70, "Surge air": 200, "Ice hop": 250}
GRABS = {"Nose grab": 120, "Tail grab": 120}
SPINS = {"180": 100, "360": 180, "540": 260, "720": 400}
TRICKS = TURNS | HOLDS | AIRS | GRABS | SPINS
SPRAY_POINTS = 40
"""A second, at full spray."""
COMBO_TIME, BEST_COMBO = 2.5, 5
REPEAT_SHARE, MEMORY = 0.5, 6
"""A trick is worth this share again for each time that it is among the last few."""
AT_PEAK, CALLED = 2, 3
"""What multiplies a trick at the peak, and one that the crowd has called for."""
FRESH_THRILL, CALLED_THRILL, SPRAY_THRILL, BOREDOM = 0.07, 0.2, 0.04, 0.04
"""A repeat costs half the first. The last two are a second's."""


class Score(tw.Component):
    tricks: int = 0
    spray: float = 0.0
    applause: int = 0
    """These three are safe."""
    staked_tricks: int = 0
    staked_spray: float = 0.0
    """These two belong to the combo, and a fall loses them."""
    combo: int = 0
    """What the last trick was multiplied by, or 0 when no combo is going."""
    combo_time: float = 0.0
    """The seconds left in which to add to it."""
    recent: list[str] = []
    excitement: float = 0.0
    """The crowd's, from 0 to 1."""
    call: str = ""
    """The trick that the crowd wants, if any."""
    answered: int = 0

    way: int = 0
    """The way that it last crossed the river at speed: -1, 1, or 0 for neither."""
    turn_time: float = 0.0
    apex: tw.Vector2 = tw.Vector2()
    over_surge: bool = False
    over_ice: bool = False
    grabbing: float = 0.0
    """The seconds for which this air has held the nose, or if negative the tail."""
    tube_time: float = 0.0
    soaking: float = 0.0
    """The seconds of full spray that have reached the bank."""

    @property
    def points(self) -> int:
        return self.tricks + int(self.spray) + self.applause

    @property
    def stake(self) -> int:
        return self.staked_tricks + int(self.staked_spray)

    def award(self, trick: str, share: float = 1.0) -> int:
        """Add a trick to the combo, and return its points. A repeat lowers the combo."""
        repeats, called = self.recent.count(trick), trick == self.call
        self.combo = tw.clamp(self.combo + (1 if called or not repeats else -1), 1, BEST_COMBO)
        points = round(
            TRICKS[trick] * share * self.combo * (CALLED if called else tw.pow(REPEAT_SHARE, repeats))
        )
        self.staked_tricks, self.combo_time = self.staked_tricks + points, COMBO_TIME
        self.recent = [*self.recent, trick][-MEMORY:]
        self.thrill(CALLED_THRILL if called else -FRESH_THRILL / 2 if repeats else FRESH_THRILL)
        if called:
            self.call, self.answered = "", self.answered + 1
        return points

    def add_spray(self, seconds: float) -> None:
        """So many seconds of full spray."""
        if self.combo:
            self.staked_spray += SPRAY_POINTS * seconds * self.combo
        else:
            self.spray += SPRAY_POINTS * seconds
        self.thrill(SPRAY_THRILL * seconds)

    def thrill(self, amount: float) -> None:
        self.excitement = tw.clamp(self.excitement + amount)

    def cash(self) -> int:
        """End the combo well, and return what it paid. A wild crowd doubles it."""
        stake, applause = self.stake, round(self.stake * self.excitement)
        self.tricks, self.applause = self.tricks + self.staked_tricks, self.applause + applause
        self.spray += int(self.staked_spray)
        self.break_combo()
        return stake + applause

    def break_combo(self) -> None:
        self.combo, self.combo_time, self.staked_tricks, self.staked_spray = 0, 0.0, 0, 0.0
