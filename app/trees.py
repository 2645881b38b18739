"""Builds a game's trees. A real-time game has one. A turn-based game has its rules in one, and a stage."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from tidewright.ecs import guard
from tidewright.game import Game
from tidewright.options import with_defaults
from tidewright.scene_tree import SceneTree
from tidewright.systems.physics.contacts import Contacts
from tidewright.systems.turns.plugin import TurnSystem, add_rules
from tidewright.systems.turns.presenter import Presenter
from tidewright.systems.turns.records import Command
from tidewright.systems.user_data import DataFolder, data_folder
from tidewright.systems.water.node import WaterBackend


def build_tree(
    game: Game,
    seed: int,
    backend: str,
    options: Mapping[str, str] | None = None,
    seats: int | None = None,
    data: DataFolder | None = None,
) -> SceneTree:
    """A game's simulation at tick 0. With no `data`, it may read its user data but not save it."""
    plugins = () if game.rules else game.plugins
    tree = SceneTree(seed, backend=backend, actions=game.actions, plugins=plugins, folder=game.folder)
    tree.options = with_defaults(game.options, options or {})
    tree.seats = len(game.seats) if seats is None else seats
    tree.world.add_resource(data or DataFolder(data_folder(game.name)))
    try:
        if game.rules is None:
            _populate(tree, game)
        else:
            add_rules(tree, game.rules(tree.seats, tree.options))
    except BaseException:
        tree.close()
        raise
    return tree


def stage_for(
    game: Game, tree: SceneTree, players: Sequence[str], send: Callable[[int, Command], None] | None = None
) -> SceneTree:
    """What people see of the turn-based game in `tree`. With no `send`, they only watch."""
    turns = tree.get_system(TurnSystem)
    presenter = Presenter(lambda: turns.referee, game.seats, players, send)
    stage = build_stage(
        game, presenter, tree.seed, tree.world.resource(WaterBackend).name, tree.world.resource(DataFolder)
    )
    turns.witnesses.append(presenter)
    return stage


def build_stage(
    game: Game, presenter: Presenter, seed: int, backend: str, data: DataFolder | None = None
) -> SceneTree:
    stage = SceneTree(seed, backend=backend, actions=game.actions, plugins=game.plugins, folder=game.folder)
    guard.for_show.add(stage.world._name)
    stage.world.add_resource(data or DataFolder(data_folder(game.name)))
    stage.options, stage.seats = presenter.referee.rules.options, presenter.referee.rules.seats
    try:
        stage.world.add_resource(stage.add_system(presenter)).prepare()
        _populate(stage, game)
        presenter.jump()
    except BaseException:
        stage.close()
        raise
    return stage


def _populate(tree: SceneTree, game: Game) -> None:
    for autoload in game.autoloads:
        tree.root.add_child(autoload())
    tree.change_scene(game.scene())


def rebuild_period(tree: SceneTree) -> int:
    """A restored state carries on exactly only from the ticks that this divides."""
    return max(1, int(tree.world.resource(Contacts).rebuild_period))
