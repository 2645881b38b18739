"""Reads a map file, and refuses one that could not be played. docs/playing/campus.md gives the format."""

from __future__ import annotations

import functools
import itertools
import tomllib
from pathlib import Path

import numpy as np

import tidewright as tw
from tidewright.scenes.campus.chart import BEER, KNOWLEDGE, SCENERY, WIDTH, Chart, Crossing, Scenery, Sector
from tidewright.scenes.campus.fields import Fields
from tidewright.scenes.campus.geometry import Points, inside, rounded, spaced

FORMAT = 1
SHIPPED = {"york": "York, Campus West", "mill_pond": "Mill Pond"}
"""A map's whole text is in the state, so editing even a comment in one changes every hash."""
FEWEST_SECTORS, MOST_SECTORS = 8, 60
STAND_TOP, STAND_BOTTOM, STAND_SIDE, STANDS_APART = 120, 670, 20, 50
"""Where a unit is clear of the panels at the top and bottom, and of other units."""
LEAST_LAKE = 4000
"""Square pixels."""


def map_text(option: str) -> str:
    """The option is a shipped map's name, or else the text of a player's file."""
    return (Path(__file__).parent / f"{option}.toml").read_text("utf-8") if option in SHIPPED else option


@functools.lru_cache(maxsize=8)
def read_map(text: str) -> Chart:
    try:
        top = Fields(tomllib.loads(text), "")
    except (ValueError, RecursionError) as error:
        raise tw.InvalidValueError(f"The map is not valid TOML: {error}.") from None
    if type(version := top.table.get("format")) is not int or version != FORMAT:
        said = f"this one says {version!r:.20}" + ", which is text" * isinstance(version, str)
        found = "it does not say which it is" if version is None else said
        top.fail(f"this version of the game reads format = {FORMAT}, but {found}.")
    top.only(
        "format", "name", "trees", "geese", "lake", "scenery", "sector", "bridge", "boat", "road", "path"
    )
    lake, tables = _lake(top), top.tables("sector", FEWEST_SECTORS, MOST_SECTORS)
    sectors = tuple(_sector(table, lake) for table in tables)
    _check_apart(sectors, tables)
    index = {sector.name: number for number, sector in enumerate(sectors)}
    links = _borders(tables, index)
    crossings = []
    for kind in ("bridge", "boat"):
        for table in top.tables(kind, 0, 16):
            crossings.append(crossing := _crossing(table, index, lake, kind == "boat"))
            if frozenset(crossing.between) in links:
                table.fail("these two sectors are already joined, by a border or another crossing.")
            links.add(frozenset(crossing.between))
    everywhere = range(len(sectors))
    chart = Chart(
        top.name(),
        sectors,
        tuple(tuple(other for other in everywhere if {one, other} in links) for one in everywhere),
        tuple(crossings),
        lake,
        tuple(map(_scenery, top.tables("scenery", 0, 400))),
        tuple(map(_way, top.tables("road", 0, 32))),
        tuple(map(_way, top.tables("path", 0, 32))),
        round(top.number("trees", 0, 400, 150)),
        round(top.number("geese", 0, 20, 5)),
    )
    _check_playable(chart, top)
    return chart


def _lake(top: Fields) -> Points:
    lake = rounded(top.outline("lake", 128), closed=True)
    (x, y), (next_x, next_y) = lake.T, np.roll(lake, -1, axis=0).T
    if (area := abs((x * next_y - y * next_x).sum()) / 2) < LEAST_LAKE:
        top.fail(f"the lake covers {area:.0f} square pixels, and needs at least {LEAST_LAKE}.")
    return lake


def _sector(table: Fields, lake: Points) -> Sector:
    name = table.name()
    table.where = f", sector {name!r}"
    table.only("name", "landmark", "outline", "stand", "label", "borders")
    outline, (x, y) = table.outline("outline"), table.place("stand")
    if not (STAND_TOP <= y <= STAND_BOTTOM and STAND_SIDE <= x <= WIDTH - STAND_SIDE):
        table.fail(
            f"stand must have x from {STAND_SIDE} to {WIDTH - STAND_SIDE} and y from {STAND_TOP} to "
            f"{STAND_BOTTOM}, or its unit would be hidden."
        )
    if not inside((x, y), outline)[0]:
        table.fail("stand is outside its outline.")
    if inside((x, y), lake)[0]:
        table.fail("stand is in the lake.")
    landmark = table.table.get("landmark")
    landmark = "" if landmark is None else table.one_of("landmark", landmark, (BEER, KNOWLEDGE))
    return Sector(name, outline, (x, y), table.place("label", (x, y + 20)), landmark)


def _check_apart(sectors: tuple[Sector, ...], tables: list[Fields]) -> None:
    stands = [sector.stand for sector in sectors]
    covers = [inside(stands, sector.outline) for sector in sectors]
    for one, other in itertools.permutations(range(len(sectors)), 2):
        name = sectors[other].name
        if sectors[one].name.casefold() == name.casefold():
            tables[one].fail("two sectors have this name.")
        if covers[one][other]:
            tables[one].fail(f"outline covers the stand of {name!r}.")
        if tw.Vector2(*stands[one]).distance_to(stands[other]) < STANDS_APART:
            tables[one].fail(f"stand is within {STANDS_APART} pixels of the stand of {name!r}.")


def _borders(tables: list[Fields], index: dict[str, int]) -> set[frozenset[int]]:
    links = set()
    for number, table in enumerate(tables):
        for name in table.items("borders", 0, MOST_SECTORS):
            if (other := index[table.one_of("borders", name, index)]) == number:
                table.fail("borders names the sector itself.")
            links.add(frozenset((number, other)))
    return links


def _crossing(table: Fields, index: dict[str, int], lake: Points, by_boat: bool) -> Crossing:
    table.only("between", "route")
    first, second = (index[table.one_of("between", name, index)] for name in table.items("between", 2, 2))
    if first == second:
        table.fail("between names one sector twice.")
    route = rounded(table.route("route"), closed=False) if by_boat else table.route("route", 2, 2)
    points = spaced(route, 6, most=400)
    wet = inside(points, lake)
    if by_boat and not wet.all():
        table.fail(f"route runs aground near {points[~wet][0].round().astype(int).tolist()}.")
    if not wet.any():
        table.fail("route does not cross the lake.")
    return Crossing((first, second), route, by_boat)


def _scenery(table: Fields) -> Scenery:
    table.only("kind", "at", "size")
    kind = table.one_of("kind", table.get("kind"), SCENERY)
    return Scenery(kind, table.place("at"), table.number("size", 0.3, 2, 1))


def _way(table: Fields) -> Points:
    table.only("route")
    return rounded(table.route("route"), closed=False)


def _check_playable(chart: Chart, top: Fields) -> None:
    for kind in (BEER, KNOWLEDGE):
        if (count := sum(sector.landmark == kind for sector in chart.sectors)) != 2:
            top.fail(f'exactly two sectors must have landmark = "{kind}", not {count}.')
    mainland = max(chart.distances, key=len)
    for number, sector in enumerate(chart.sectors):
        if number not in mainland:
            start = chart.sectors[next(iter(mainland))].name
            top.fail(f"no borders, bridges or boats lead from {start!r} to {sector.name!r}.")
