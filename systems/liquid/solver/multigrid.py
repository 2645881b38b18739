"""A rough answer to the pressure equation, from ever coarser copies of it.

Each level joins four nodes into one, and halves their ties (Shao and others, 2022). On the way down and
up, the red nodes and the black take turns, as on a chessboard. Each level has a ring of empty nodes.
"""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, inlined, kernel
from tidewright.systems.gpu.devices import Device
from tidewright.systems.gpu.passes import across
from tidewright.systems.gpu.scalars import HALF, TWO, ZERO, Float, lesser, reciprocal
from tidewright.systems.liquid.solver.records import Node, Step

COARSEST, SWEEPS = 64, 4
"""The most nodes in the level that one invocation solves, and its sweeps each way."""
Level = tuple[int, int, int]
"""Its first node, columns and rows."""


def levels_of(columns: int, rows: int) -> list[Level]:
    levels = [(0, columns, rows)]
    while (columns - 2) * (rows - 2) > COARSEST:
        first = levels[-1][0] + columns * rows
        columns, rows = coarser(columns), coarser(rows)
        levels.append((first, columns, rows))
    return levels


def prepare(device: Device, levels: list[Level]) -> None:
    for level in levels[:-1]:
        device.run(coarsen, *level)


def cycle(device: Device, levels: list[Level]) -> None:
    """From the finest level's residuals to its values."""
    for level in levels[:-1]:
        device.run(smooth_down, *level)
        device.run(restrict, *level)
    device.run(solve_coarsest, *levels[-1])
    for level in levels[-2::-1]:
        device.run(smooth_up, *level, 1)
        device.run(smooth_up, *level, 0)


@inlined
def coarser(side: int) -> int:
    return ((side - 1) >> 1) + 2


@inlined
def _parent(first: int, columns: int, rows: int, column: int, row: int) -> int:
    return first + columns * rows + ((row + 1) >> 1) * coarser(columns) + ((column + 1) >> 1)


@inlined
def pull(nodes: Array[Node], at: int, columns: int) -> Float:
    """Of its neighbours' values."""
    sideways = nodes[at].left * nodes[at - 1].value + nodes[at + 1].left * nodes[at + 1].value
    above = nodes[at + columns]
    return sideways + (nodes[at].below * nodes[at - columns].value + above.below * above.value)


@kernel
def coarsen(nodes: Array[Node], step: Step, first: int, columns: int, rows: int) -> None:
    for row in across(1, coarser(rows) - 1):
        for column in across(1, coarser(columns) - 1):
            at = first + (2 * row - 1) * columns + 2 * column - 1
            node = nodes[_parent(first, columns, rows, 2 * column, 2 * row)]
            anchor, onward = ZERO, ZERO
            for child in range(4):
                anchor += lesser(nodes[at + (child >> 1) * columns + (child & 1)].anchor, TWO)
            if 2 * column + 1 < columns:
                onward += nodes[at + 2].left + nodes[at + columns + 2].left
            if 2 * row + 1 < rows:
                onward += nodes[at + 2 * columns].below + nodes[at + 2 * columns + 1].below
            node.left = HALF * (nodes[at].left + nodes[at + columns].left)
            node.below = HALF * (nodes[at].below + nodes[at + 1].below)
            node.anchor, node.inverse, node.value = HALF * anchor, ZERO, ZERO
            diagonal = node.anchor + node.left + node.below + HALF * onward
            if anchor > ZERO:
                node.inverse = reciprocal(diagonal + Float(1e-3))


@inlined
def _alone(node: Node) -> Float:
    return node.residual * node.inverse


@kernel
def smooth_down(nodes: Array[Node], step: Step, first: int, columns: int, rows: int) -> None:
    """From zero. A red node's value is only what its residual makes it, so this sets just the black."""
    for row in across(1, rows - 1):
        for pair in across((columns - 1) >> 1):
            at = first + row * columns + 2 * pair + 1 + (row & 1)
            node = nodes[at]
            if node.inverse > ZERO:
                right = nodes[at + 1]
                above = nodes[at + columns]
                sideways = node.left * _alone(nodes[at - 1]) + right.left * _alone(right)
                upright = node.below * _alone(nodes[at - columns]) + above.below * _alone(above)
                node.value = (node.residual + (sideways + upright)) * node.inverse


@kernel
def restrict(nodes: Array[Node], step: Step, first: int, columns: int, rows: int) -> None:
    """Only the red nodes have a residual left, which is their neighbours' pull."""
    for row in across(1, coarser(rows) - 1):
        for column in across(1, coarser(columns) - 1):
            node = nodes[_parent(first, columns, rows, 2 * column, 2 * row)]
            node.residual = ZERO
            if node.inverse > ZERO:
                for child in range(2):
                    at = first + (2 * row - 1 + child) * columns + 2 * column - 1 + child
                    if nodes[at].inverse > ZERO:
                        node.residual += pull(nodes, at, columns)


@kernel
def solve_coarsest(nodes: Array[Node], step: Step, first: int, columns: int, rows: int) -> None:
    for _ in across(1):
        count = columns * rows
        for at in range(first, first + count):
            nodes[at].value = ZERO
        for sweep in range(2 * SWEEPS):
            for index in range(count):
                at = first + (index if sweep & 1 == 0 else count - 1 - index)
                if nodes[at].inverse > ZERO:
                    nodes[at].value = (nodes[at].residual + pull(nodes, at, columns)) * nodes[at].inverse


@inlined
def _corrected(nodes: Array[Node], first: int, columns: int, rows: int, column: int, row: int) -> Float:
    return (
        _alone(nodes[first + row * columns + column])
        + nodes[_parent(first, columns, rows, column, row)].value
    )


@kernel
def smooth_up(nodes: Array[Node], step: Step, first: int, columns: int, rows: int, black: int) -> None:
    """The black nodes see the red with the coarser level's values added."""
    for row in across(1, rows - 1):
        for pair in across((columns - 1) >> 1):
            column = 2 * pair + 1 + ((row + black + 1) & 1)
            at = first + row * columns + column
            node = nodes[at]
            if node.inverse == ZERO:
                continue
            if black == 0:
                total = pull(nodes, at, columns)
            else:
                total = node.left * _corrected(nodes, first, columns, rows, column - 1, row)
                total += nodes[at + 1].left * _corrected(nodes, first, columns, rows, column + 1, row)
                total += node.below * _corrected(nodes, first, columns, rows, column, row - 1)
                total += nodes[at + columns].below * _corrected(nodes, first, columns, rows, column, row + 1)
            node.value = (node.residual + total) * node.inverse
