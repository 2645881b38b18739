"""What the engine must know to play, simulate and replay a game."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, Literal

from tidewright.ecs.files.packed import PackedScene, load_scene
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.system import Plugin
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.projects.challenge import OPTION, Challenge
from tidewright.projects.options import Option
from tidewright.projects.tutorial import Tutorial
from tidewright.systems.input.bindings import DEFAULT_ACTIONS
from tidewright.systems.input.bots import Bot
from tidewright.systems.turns.bots import Bot as TurnBot
from tidewright.systems.turns.rules import Rules


def _whole_scene(scene: Any, seat: int) -> Any:
    return scene


Maker = Callable[[], Node]
StretchAspect = Literal["keep", "expand"]


def _maker(scene: Maker | str | Path | PackedScene, folder: Path | None) -> Maker:
    if isinstance(scene, PackedScene):
        return scene.instantiate
    if isinstance(scene, str | Path):
        file = Path(folder or Path.cwd()).absolute() / scene
        return lambda: load_scene(file).instantiate(Node)
    if not callable(scene):
        raise InvalidValueError(f"A game's scene is a node class or the name of a scene file, not {scene!r}.")
    return scene


class _Scene:
    """Takes any way of naming a scene, and gives a function that builds it."""

    def __get__(self, game: Game | None, owner: type) -> Maker:
        if game is None:
            raise AttributeError("scene")  # which tells dataclasses that it has no default
        return _maker(vars(game)["_scene"], game.folder)

    def __set__(self, game: Game, scene: Maker | str | Path | PackedScene) -> None:
        vars(game)["_scene"] = scene


class _Scenes:
    def __get__(self, game: Game | None, owner: type) -> Sequence[Maker]:
        return () if game is None else tuple(_maker(one, game.folder) for one in vars(game)["_autoloads"])

    def __set__(self, game: Game, scenes: Sequence[Maker | str | Path | PackedScene]) -> None:
        vars(game)["_autoloads"] = tuple(scenes)


@dataclass(frozen=True, eq=False)
class Game:
    """One mode of a game. A package offers a `Game`, or a list of its modes, as a `tidewright.games`
    entry point."""

    name: str
    scene: _Scene = _Scene()
    """The main scene: a scene file's name in `folder`, a node class, or a function that gives a node."""
    _: KW_ONLY
    title: str = ""
    mode: str = "default"
    seats: Sequence[str] = ("Player",)
    """The name of each seat."""
    actions: Mapping[str, Iterable[str]] = field(default_factory=lambda: DEFAULT_ACTIONS)
    plugins: Sequence[Plugin] = ()
    autoloads: _Scenes = _Scenes()
    """Scenes that go under the root before the main one, and outlive changes of scene."""
    bot: type[Bot] | type[TurnBot] = Bot
    view: Callable[[Any, int], Any] = _whole_scene
    """What a seat's bot may see, given the current scene and the seat."""
    folder: Path | None = None
    """Where the game's own scene files, images, sounds and shaders are."""
    simulate_ticks: int = 600 * TICK_RATE
    """Where `simulate` gives up on a match that has not finished."""
    rules: type[Rules[Any]] | None = None
    """Makes it turn-based. The scene then holds a `turns.Table`, and `bot` is a `turns.Bot`."""
    fewest_seats: int | None = None
    """If a match may leave the last seats out. The game reads the number from `tree.seats`."""
    options: Sequence[Option] = ()
    mode_title: str = ""
    summary: str = ""
    """One sentence, for the menu."""
    cover: str = ""
    """A 16:9 picture, for the menu."""
    seat_icons: Sequence[str] = ()
    """A picture for each seat."""
    rulebook: str = ""
    """A Markdown file in `folder`; see docs/playing/shell.md."""
    tutorial: Tutorial | None = None
    challenges: Sequence[Challenge] = ()
    """Its ladder, from the easiest."""
    stretch_aspect: StretchAspect = "keep"
    """What a window that is not 16:9 shows round the usual view: bars, or with "expand", more of the game."""
    translations: Sequence[str] = ()
    """Its .po and .csv files, in `folder`."""
    fallback_locale: str = "en"
    """The language that it is written in, which is shown where there is no translation."""
    font: str = ""
    """The font file of its controls."""
    fallback_fonts: Sequence[str] = ()
    """Font files for the characters that a text's own font lacks. They come before the system's."""

    @property
    def scene_file(self) -> Path | None:
        """Its main scene's, if it names one."""
        name = vars(self)["_scene"]
        return ((self.folder or Path.cwd()) / name).resolve() if isinstance(name, str | Path) else None

    def __post_init__(self) -> None:
        for name in ("translations", "fallback_fonts"):
            if isinstance(getattr(self, name), str):
                raise InvalidValueError(f"{name} is a list of files: write [{getattr(self, name)!r}].")
        if self.bot is not Bot and issubclass(self.bot, TurnBot) != (self.rules is not None):
            raise InvalidValueError("A game with rules needs a tw.turns.Bot, and any other a tw.Bot.")
        if self.fewest_seats is not None and not 1 <= self.fewest_seats <= len(self.seats):
            raise InvalidValueError(f"fewest_seats is from 1 to {len(self.seats)}, not {self.fewest_seats}.")
        if len({challenge.name for challenge in self.challenges}) < len(self.challenges):
            raise InvalidValueError(f"Two of {self.name}'s challenges have the same name.")
        if self.challenges and any(option.name == OPTION for option in self.options):
            raise InvalidValueError(
                f"A game with challenges cannot have an option of its own named {OPTION!r}."
            )
        if self.stretch_aspect not in ("keep", "expand"):
            raise InvalidValueError(f'stretch_aspect is "keep" or "expand", not {self.stretch_aspect!r}.')
