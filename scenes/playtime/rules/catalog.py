"""Reads and checks the toys and cheats in their data files."""

from __future__ import annotations

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tidewright as tw
from tidewright.scenes.playtime.rules.grid import AROUND, SIZE, Tile
from tidewright.scenes.playtime.rules.shapes import MUZZLE, Attack

FOLDER = Path(__file__).parent.parent
TEAM, DECK, HAND, MOST_TOYS = 5, 12, 3, 10
PATTERNS: dict[str, tuple[Tile, ...]] = {
    "rook": AROUND[::2],
    "bishop": AROUND[1::2],
    "queen": AROUND,
    "knight": tuple((x, y) for x in range(-2, 3) for y in range(-2, 3) if abs(x * y) == 2),
    "leap": tuple((2 * x, 2 * y) for x, y in AROUND),
}
SHAPES = {"box": ("far", "width"), "sector": ("far", "spread"), "disc": ("distance", "radius")}
TOY_TARGETS, TILE_TARGETS = ("friend", "enemy"), ("free", "tile")
EFFECT_TARGETS = {
    **dict.fromkeys(("heal", "hurt", "shield", "power", "stride", "freeze", "wake"), TOY_TARGETS),
    **dict.fromkeys(("move", "swap", "scatter"), TOY_TARGETS),
    **dict.fromkeys(("whirl", "puddle"), TILE_TARGETS),
    "block": ("free",),
}
AIMED_EFFECTS = ("move", "swap")
"""These need a second tile."""


@dataclass(frozen=True, eq=False)
class ToyKind:
    name: str
    health: int
    damage: int
    pattern: str
    steps: int
    jumps: bool
    attack: Attack
    cheat: str


@dataclass(frozen=True, eq=False)
class Card:
    name: str
    text: str
    target: str
    radius: int
    effects: Mapping[str, int]


class _Entry:
    """A table of a data file. Each fault is named with its place."""

    def __init__(self, place: str, table: object) -> None:
        self.place = place
        if not isinstance(table, dict):
            raise self.fault("must be a table")
        self.left: dict[str, Any] = dict(table)

    def fault(self, problem: str) -> tw.InvalidValueError:
        return tw.InvalidValueError(f"{self.place}: {problem}.")

    def take(self, key: str, kinds: tuple[type, ...], wanted: str, default: object = None) -> Any:
        if (value := self.left.pop(key, default)) is None:
            raise self.fault(f"{key} is missing")
        if type(value) not in kinds:
            raise self.fault(f"{key} must be {wanted}, not {value!r:.40}")
        return value

    def text(self, key: str, choices: Collection[str] = ()) -> str:
        value: str = self.take(key, (str,), "text")
        if choices and value not in choices:
            raise self.fault(f"{key} must be one of {', '.join(choices)}, not {value!r:.40}")
        return value

    def number(self, key: str, low: float, high: float, default: float | None = None) -> Any:
        """A whole number, if `low` is one."""
        kinds, wanted = ((int,), "a whole number") if isinstance(low, int) else ((int, float), "a number")
        value = self.take(key, kinds, wanted, default)
        if not low <= value <= high:
            raise self.fault(f"{key} must be from {low} to {high}, not {value}")
        return value

    def part(self, key: str) -> _Entry:
        return _Entry(f"{self.place}.{key}", self.take(key, (dict,), "a table"))

    def finish(self) -> None:
        if self.left:
            raise self.fault(f"{next(iter(self.left))!r:.40} means nothing here")


def _entries(path: Path) -> dict[str, _Entry]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise tw.InvalidValueError(f"{path.name} cannot be read: {error}") from None
    return {key: _Entry(f"{path.name}, {key}", table) for key, table in tables.items()}


def _attack(entry: _Entry) -> Attack:
    name, shape = entry.text("name"), entry.text("shape", SHAPES)
    sizes = {
        key: entry.number(key, 2, 360) if key == "spread" else entry.number(key, 0.05, SIZE)
        for key in SHAPES[shape]
    }
    if shape != "disc":
        sizes["near"] = entry.number("near", 0.0, sizes["far"], MUZZLE)
    entry.finish()
    return Attack(name, shape, **sizes)


def _toy(entry: _Entry, cards: Collection[str]) -> ToyKind:
    stats = entry.text("name"), entry.number("health", 1, 10), entry.number("damage", 1, 9)
    move = entry.part("move")
    pattern, steps = move.text("pattern", PATTERNS), move.number("steps", 1, SIZE - 1)
    jumps = move.take("jumps", (bool,), "true or false", False)
    if not jumps and PATTERNS[pattern][0] not in AROUND:
        raise move.fault(f"a {pattern} skips tiles, so it needs jumps = true")
    toy = ToyKind(*stats, pattern, steps, jumps, _attack(entry.part("attack")), entry.text("cheat", cards))
    move.finish()
    entry.finish()
    return toy


def _card(entry: _Entry) -> Card:
    name = entry.text("name")
    text = entry.text("text")
    target = entry.text("target", TOY_TARGETS + TILE_TARGETS)
    radius, listed = entry.number("radius", 0, SIZE, 0), entry.part("effects")
    known = [key for key in listed.left if key in EFFECT_TARGETS]
    effects = {key: listed.number(key, -9 if key == "power" else 1, 9) for key in known}
    listed.finish()
    entry.finish()
    if not effects:
        raise listed.fault("a cheat needs an effect")
    for effect in effects:
        if target not in EFFECT_TARGETS[effect]:
            raise entry.fault(f"{effect} needs the target {' or '.join(EFFECT_TARGETS[effect])}")
        if effect in AIMED_EFFECTS and (radius or len(effects) > 1):
            raise entry.fault(f"{effect} goes with no radius and no other effect")
    return Card(name, text, target, radius, effects)


def load(folder: Path) -> tuple[dict[str, ToyKind], dict[str, Card], tuple[str, ...]]:
    """The toys, the cheats, and the names of the cheats that belong to no toy."""
    cards = {key: _card(entry) for key, entry in _entries(folder / "cheats.toml").items()}
    toys = {key: _toy(entry, cards) for key, entry in _entries(folder / "toys.toml").items()}
    owned = {toy.cheat for toy in toys.values()}
    if not TEAM <= len(toys) <= MOST_TOYS or len(owned) < len(toys):
        raise tw.InvalidValueError(
            f"toys.toml needs {TEAM} to {MOST_TOYS} toys, each with a cheat of its own."
        )
    universal = tuple(key for key in cards if key not in owned)
    if len(universal) != DECK - TEAM:
        raise tw.InvalidValueError(
            f"cheats.toml needs {DECK - TEAM} cheats that belong to no toy, not {len(universal)}."
        )
    return toys, cards, universal


TOYS, CARDS, UNIVERSAL = load(FOLDER)
