"""The game master."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tidewright import turns
from tidewright.scenes.duel.board import pieces
from tidewright.scenes.duel.board.pieces import CELLS, HOMES, WAYS, Board, Boat, Cast, Fire, Move, Struck
from tidewright.scenes.duel.tuning import FALL, SEASONS, SPRING, SUMMER, TEAM_NAMES, WINTER, leader

Events = Iterator[turns.Event]
SHOTS = tuple(Fire(cell) for cell in range(1, CELLS + 1))
BLAST_PUSH = {1: 2, 2: 2, 3: 1, 4: 1}
"""How far summer's blast pushes a ship, by its distance from the two cells."""


class BoardRules(turns.Rules[Board]):
    commands = (Fire, Cast)

    def start(self, dice: turns.Dice) -> Board:
        return Board()

    def waiting(self, state: Board) -> list[int]:
        return [] if state.over else [state.first if state.orders[state.first] is None else 1 - state.first]

    def legal(self, state: Board, seat: int) -> list[turns.Command]:
        last = CELLS + 1 - pieces.span(state.season_of(seat)) if state.tokens[seat] else 0
        return [*SHOTS, *(Cast(cell) for cell in range(1, last + 1))]

    def check(self, state: Board, seat: int, command: turns.Command) -> str:
        assert isinstance(command, Fire | Cast)
        if isinstance(command, Fire):
            return "" if 1 <= command.cell <= CELLS else f"Aim at a cell from 1 to {CELLS}."
        if not state.tokens[seat]:
            return "A special needs a token."
        last = command.cell + pieces.span(state.season_of(seat)) - 1
        return "" if command.cell >= 1 and last <= CELLS else "A special must lie wholly on the board."

    def apply(self, state: Board, seat: int, command: turns.Command, dice: turns.Dice) -> Events:
        assert isinstance(command, Fire | Cast)
        state.orders[seat] = command
        yield pieces.Ordered(seat, command)
        if seat == state.first:
            return
        for shooter in (state.first, seat):
            order, state.orders[shooter] = state.orders[shooter], None
            assert order is not None
            if isinstance(order, Fire):
                yield from fire(state, shooter, order.cell, dice)
            else:
                yield from cast(state, shooter, order.cell)
        yield from end_round(state)
        state.over = min(state.lives) <= 0
        if not state.over:
            yield from begin_round(state, dice)

    def winner(self, state: Board) -> int | None:
        return leader(state.lives)

    def highlight(self, event: turns.Event) -> str:
        match event:
            case pieces.SpecialCast(seat, season):
                return f"{TEAM_NAMES[seat]} casts {SEASONS[season]}'s special"
            case pieces.Arrived(team):
                return f"{TEAM_NAMES[team]} reaches the castle"
        return ""


def fire(board: Board, seat: int, aim: int, dice: turns.Dice) -> Events:
    face = dice.roll()
    cell = pieces.landing(seat, aim, face)
    struck = board.on(cell)
    outcome = (
        "lost" if not 1 <= cell <= CELLS else "ice" if board.frozen(cell) else "hit" if struck else "waves"
    )
    yield pieces.Shot(seat, aim, face, cell, outcome)
    if outcome == "hit":
        starred = [boat for boat in struck if boat.star]
        sunk = _sink(board, [boat for boat in struck if not boat.star])
        for boat in starred:
            boat.star = False
        yield Struck(seat, sunk, lost_star=_numbers(starred))
    elif outcome == "waves":
        pushes = []
        for boat in sorted(board.on(*range(cell - 2, cell + 3)), key=lambda boat: boat.cell):
            if abs(boat.cell - cell) == 2:
                pushes.append((boat, (boat.cell - cell) // 2, 0))
            else:
                face = dice.roll()
                pushes.append((boat, -2 if face <= 3 else 2, face))
        yield from _move(board, pushes, by_waves=True)


def cast(board: Board, seat: int, leftmost: int) -> Events:
    season = board.season_of(seat)
    cells = pieces.covered(season, leftmost)
    board.tokens[seat], beneath = False, board.on(*cells)
    yield pieces.SpecialCast(seat, season, cells)
    if season == SPRING:
        friends = [boat for boat in beneath if boat.team == seat and not boat.star]
        for boat in friends:
            boat.star = True
        yield Struck(seat, won_star=_numbers(friends))
        return
    if season == WINTER and cells not in board.floes:
        board.floes.append(cells)
    yield Struck(seat, _sink(board, [boat for boat in beneath if season != FALL or boat.team != seat]))
    if season == SUMMER:
        pushes = [(boat, blast_push(cells, boat.cell), 0) for boat in board.boats]
        yield from _move(board, [push for push in pushes if push[1]], by_waves=True)


def blast_push(cells: tuple[int, ...], cell: int) -> int:
    return BLAST_PUSH.get(cell - cells[-1], 0) - BLAST_PUSH.get(cells[0] - cell, 0)


def end_round(board: Board) -> Events:
    sailing = [(boat, WAYS[boat.team] * pieces.SPEED, 0) for boat in board.boats]
    yield from _move(board, sailing, by_waves=False)
    new = []
    for team, home in enumerate(HOMES):
        board.in_harbour[team] += pieces.NEW_SHIPS
        if not board.frozen(home):
            count, board.in_harbour[team] = board.in_harbour[team], 0
            new += [Boat(board.launched + index, team, home) for index in range(count)]
            board.launched += count
    board.boats += new
    yield pieces.Launched(_numbers(new))


def begin_round(board: Board, dice: turns.Dice) -> Events:
    board.round += 1
    yield pieces.RoundBegan(board.round)
    for floe in list(board.floes):
        if all(pieces.season_at(board.round, cell) != WINTER for cell in floe):
            board.floes.remove(floe)
            yield pieces.Thawed(floe)
    while pieces.token_before(board.round):
        faces = dice.roll(), dice.roll()
        if (winner := leader(faces)) is None:
            yield pieces.TokenRolled(faces, None)
            continue
        wasted, board.tokens[winner] = board.tokens[winner], True
        yield pieces.TokenRolled(faces, winner, wasted)
        return


def _move(board: Board, pushes: list[tuple[Boat, int, int]], by_waves: bool) -> Events:
    """Each push is a boat, how far to the right, and the roll that said so."""
    moves = tuple(Move(boat.number, boat.cell, board.reach(boat, by), face) for boat, by, face in pushes)
    for (boat, _, _), move in zip(pushes, moves, strict=True):
        boat.cell = move.end
    if moves:
        yield pieces.Moved(moves, by_waves)
    for team in (0, 1):
        if arrivals := [boat for boat in board.on(0, CELLS + 1) if boat.team == team]:
            board.lives[1 - team] -= len(arrivals)
            yield pieces.Arrived(team, _sink(board, arrivals))


def _sink(board: Board, boats: list[Boat]) -> tuple[int, ...]:
    gone = _numbers(boats)
    board.boats = [boat for boat in board.boats if boat.number not in gone]
    return gone


def _numbers(boats: Iterable[Boat]) -> tuple[int, ...]:
    return tuple(boat.number for boat in boats)
