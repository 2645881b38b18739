"""One line of the table of targets, as every benchmark reports it."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    what: str
    ours: str
    """Tidewright's figure, with its unit."""
    peer: str
    """The figure that it is compared with, from the same run, and whose that is."""
    value: float | None
    """What the target bounds, usually a ratio. None if it could not be measured; `peer` then says why."""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def missed(self) -> bool:
        if self.value is None:
            return False
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)

    def row(self) -> str:
        bounds = (("at most", self.at_most), ("at least", self.at_least))
        target = ", ".join(f"{words} {bound:g}" for words, bound in bounds if bound is not None)
        value = "not measured" if self.value is None else f"{self.value:.2f}"
        verdict = f"**{value}, missed**" if self.missed else value
        return f"| {self.what} | {self.ours} | {self.peer} | {verdict} | {target} |"


HEADER = "| what | Tidewright | peer | result | target |\n|---|---|---|---|---|"


def report(results: Iterable[Result]) -> int:
    """Print a table, each row as it comes. Returns 1 if a target was missed."""
    print(HEADER)
    missed = False
    for result in results:
        print(result.row(), flush=True)
        missed |= result.missed
    return int(missed)
