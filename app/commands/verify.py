"""Simulate a replay again, and name the first difference, or repeat the crash that ended it."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tidewright.commands import flags
from tidewright.matches.crashes import repeat_crash
from tidewright.matches.replays import game_finder, outcome, tree_for
from tidewright.projects.game import Game
from tidewright.systems.replay.format import ReplayError, Result, describe
from tidewright.systems.replay.marks import JUMP
from tidewright.systems.replay.origin import Origin
from tidewright.systems.replay.playback import Playback
from tidewright.systems.replay.reader import Replay
from tidewright.systems.replay.verification import verify
from tidewright.systems.water.solver import choose_backend


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    flags.add_backend(parser)
    flags.add_project(parser)


def run(options: Namespace) -> int:
    replay = Replay(options.file)
    game = game_finder(options.project)(replay)
    if replay.result is not None and not replay.gaps:
        _repeat_any_crash(game, replay, replay.result, options.backend)
    with tree_for(game, replay, options.backend) as tree:
        difference = verify(replay, tree)
        final_hash = tree.state_hash() if difference is None else ""
    reasons = {mark.tick: f" ({mark.label})" for mark in replay.marks() if mark.kind == JUMP}
    for start, end in replay.gaps.items():
        print(f"{replay.path}: ticks {start} to {end} were lost to damage, and cannot be checked.")
    for tick in sorted(set(replay.jumps) - set(replay.gaps.values())):
        if difference is None or tick < difference.tick:
            print(f"{replay.path}: took a jump at tick {tick}{reasons.get(tick, '')}.")
    if replay.damage:
        print(f"{replay.path}: damaged ({replay.damage}); checked up to tick {replay.ticks}.")
    if replay.result and replay.result.error:
        print(f"{replay.path}: the recording ended with {replay.result.error}")
    if difference is None:
        backends = f"recorded on {replay.header.backend}, checked on {choose_backend(options.backend).name}"
        print(f"{replay.path}: {_what_agrees(replay)} ({backends}); hash {final_hash}.")
        return 1 if replay.damage else 0
    since = f", having agreed at tick {difference.after_tick}" if difference.after_tick >= 0 else ""
    print(f"{replay.path}: differs at tick {difference.tick}{since}; {difference.detail}.")
    if causes := _other_origin(replay, difference.tick):
        print(*causes, _whether_it_plays(game, replay, options.backend), sep="\n")
    return 1


def _what_agrees(replay: Replay) -> str:
    if others := [origin for tick in replay.keyframes if (origin := replay.origin(tick)).other_simulation]:
        last, release = replay.keyframes.latest(replay.ticks), others[-1].release
        return f"{release} has other hashes, but every keyframe agrees, up to tick {last}"
    return "what is left agrees" if replay.damage or replay.gaps else f"all {replay.ticks} ticks agree"


def _other_origin(replay: Replay, tick: int) -> list[str]:
    """What, besides the game, may have made `tick` come out differently."""
    there, here, causes = replay.origin(tick), Origin.here(), []
    if there.release != here.release:
        machine = there.machine or "a machine that it does not name"
        causes.append(f"It was recorded by another release: {there.release}, on {machine}.")
        causes.append(f"This is {here.release}, on {here.machine}.")
    elif there.machine != here.machine:
        causes.append(f"It was recorded by this release on another machine: {there.machine}.")
        causes.append(f"This is {here.machine}.")
        causes.append("The engine is exact on both, but a game's own calls to `math` or numpy may not be.")
    if replay.header.device:
        causes.append(f"It was recorded on {replay.header.device}, whose water is exact only on that device.")
    return causes


def _whether_it_plays(game: Game, replay: Replay, backend: str) -> str:
    with tree_for(game, replay, backend) as tree:
        try:
            Playback(replay, tree).seek(replay.keyframes.latest(replay.ticks))
        except ReplayError as error:
            return f"Nor does it play to its end. {error}"
    finished = replay.result is not None and replay.result.finished
    end = f"its recorded result ({outcome(replay)})" if finished else "where it was left"
    return f"It still plays to {end}, since `watch` and `export` follow its keyframes."


def _repeat_any_crash(game: Game, replay: Replay, result: Result, backend: str) -> None:
    if (crash := result.crash) is None:
        return
    when = f"{'move' if game.rules else 'tick'} {crash.tick}"
    with tree_for(game, replay, backend) as tree:
        try:
            repeat_crash(game, replay, crash, tree)
        except Exception as error:
            same = describe(error) == result.error and crash.tick - tree.tick in (0, 1)
            other = f"This came after {tree.tick} ticks. At {when} the recording has {result.error}"
            error.add_note(f"This is the crash that was recorded, at {when}." if same else other)
            raise
    print(f"{replay.path}: the crash at {when} does not happen now.")
