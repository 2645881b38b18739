"""Builds a game's trees. A turn-based game has two: its rules run in one, and its display tree is drawn."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from tidewright.ecs.scene.system import Plugin, apply_plugin
from tidewright.ecs.world import guard
from tidewright.ecs.world.clocks import review_system
from tidewright.projects import data_leaks
from tidewright.projects.challenge import OPTION
from tidewright.projects.game import Game
from tidewright.projects.options import with_defaults
from tidewright.projects.progress import Admitted
from tidewright.projects.progress_keeper import ProgressKeeper
from tidewright.projects.scene_tree import OpeningScene, SceneTree
from tidewright.projects.user_data import DataFolder, data_folder
from tidewright.systems.gpu.backend import FluidBackend
from tidewright.systems.render.plugin import Display
from tidewright.systems.storage.files import Files
from tidewright.systems.text.typeface import GameFonts
from tidewright.systems.translation.server import Translations
from tidewright.systems.turns.plugin import TurnSystem, add_rules
from tidewright.systems.turns.presenter import Presenter
from tidewright.systems.turns.records import Command


def build_tree(
    game: Game,
    seed: int,
    backend: str,
    options: Mapping[str, str] | None = None,
    seats: int | None = None,
    data: DataFolder | None = None,
    keeper: ProgressKeeper | None = None,
) -> SceneTree:
    """A game's simulation at tick 0. With no `data`, it may read its user data but not save it.

    With no `keeper`, its progress is a new player's.
    """
    with _building(game, seed, backend, () if game.rules else game.plugins) as tree:
        tree.options = with_defaults(game.options, options or {})
        if options and any(one.name == options.get(OPTION) for one in game.challenges):
            tree.options = {**tree.options, OPTION: options[OPTION]}
        tree.seats = len(game.seats) if seats is None else seats
        tree.world.add_resource(data or DataFolder(data_folder(game.name)))
        guard.recorded.add(tree.world.store.name)
        keeper = tree.world.add_resource(keeper or ProgressKeeper())
        if game.rules is None:
            _add_scenes(tree, game, keeper)
        else:
            add_rules(tree, rules := game.rules(tree.seats, tree.options))
            review_system(type(rules))
        for system in tree.get_systems():
            review_system(type(system))
    return tree


def display_tree_for(
    game: Game, tree: SceneTree, players: Sequence[str], send: Callable[[int, Command], None] | None = None
) -> SceneTree:
    """What people see of the turn-based game in `tree`. With no `send`, they only watch."""
    turns, backend = tree.get_system(TurnSystem), tree.world.resource(FluidBackend).name
    presenter = Presenter(lambda: turns.referee, game.seats, players, send)
    data, keeper = tree.world.resource(DataFolder), tree.world.resource(ProgressKeeper)
    display_tree = build_display_tree(game, presenter, tree.seed, backend, data, keeper)
    turns.observers.append(presenter)
    return display_tree


def build_display_tree(
    game: Game, presenter: Presenter, seed: int, backend: str, data: DataFolder, keeper: ProgressKeeper
) -> SceneTree:
    with _building(game, seed, backend, game.plugins) as tree:
        guard.for_show.add(tree.world.store.name)
        tree.world.add_resource(data)
        tree.options, tree.seats = presenter.referee.rules.options, presenter.referee.rules.seats
        tree.world.add_resource(tree.add_system(presenter)).prepare()
        _add_scenes(tree, game, keeper)
        presenter.jump()
    return tree


@contextmanager
def _building(game: Game, seed: int, backend: str, plugins: Sequence[Plugin]) -> Iterator[SceneTree]:
    """Closes the tree if the game's code raises, since nobody else has it yet."""
    tree = SceneTree(seed, backend=backend, actions=game.actions, folder=game.folder)
    tree.world.resource(Display).expands = game.stretch_aspect == "expand"
    try:
        tree.world.add_resource(GameFonts(game.font, tuple(game.fallback_fonts)))
        translations = tree.world.add_resource(load_translations(game))
        translations.building = True
        for plugin in plugins:
            apply_plugin(tree, plugin)
        yield tree
        translations.building = False
    except BaseException:
        tree.close()
        raise


def load_translations(game: Game) -> Translations:
    return Translations(map(Files(game.folder).find, game.translations), game.fallback_locale)


def _add_scenes(tree: SceneTree, game: Game, keeper: ProgressKeeper) -> None:
    tree.world.add_resource(Admitted())
    with data_leaks.opening(tree):
        for make in game.autoloads:
            keeper.admit(tree, autoload := make())
            tree.root.add_child(autoload)
        keeper.check_given()
        if tree.current_scene is None:  # or an autoload has chosen one
            tree.world.add_resource(OpeningScene(game.scene)).open(tree)
