"""One end of a match of Playtime's Over, as a process: `host REPLAY`, or `ADDRESS/CODE REPLAY LOG`."""

import sys
import time
from pathlib import Path

import tidewright as tw
from tidewright.matches.guest import Guest
from tidewright.matches.replays import Setup
from tidewright.projects.catalog import find_installed
from tidewright.systems.net import messages
from tidewright.systems.net.addresses import Invitation, parse_address
from tidewright.systems.turns.presenter import Presenter

GAME = find_installed("playtime")
SEED = 4_611_686_018_427_387_905


def host(replay):
    options = {"knockouts": "3", "clock": "off"}
    setup = Setup(
        GAME, ["bot:normal", "remote"], SEED, "numpy", Path(replay), None, options, invitation=Invitation(0)
    )
    with setup.start() as match:
        hosting = match.host.hosting
        print(f"{hosting.address}/{hosting.codes[1]}", flush=True)
        while not (match.tree.finished and hosting.absent):
            skip_animations(match.display_tree)
            match.step()
            time.sleep(0.001)


def guest(invitation, replay, log):
    """It keeps every message, and prints a line for each of its moves."""
    unpack = messages.unpack

    def keep(data, types):
        with Path(log).open("a") as file:
            print(data.hex(), file=file)
        return unpack(data, types)

    messages.unpack = keep
    visitor = Guest(*parse_address(invitation), backend="numpy", record=Path(replay))
    visitor.wait_for_seat()
    table = visitor.display_tree.get_first_node_in_group("tw.tables")
    bot = GAME.bot(table.rules, 1, "normal", tw.RandomNumberGenerator(1))
    while not (visitor.replay or visitor.ending):
        visitor.step()
        skip_animations(visitor.display_tree)
        if table.legal and set(table.waiting) == {1}:  # after the host, so that there are secrets to see
            assert table.submit(finish(bot.choose(table.view, table.legal)))
            print("moved", flush=True)
        time.sleep(0.001)
    visitor.close()


def skip_animations(tree):
    presenter = tree.world.resource(Presenter)
    if presenter._updates and not presenter._unanswered:
        presenter.jump()


def finish(choice):
    try:
        while not isinstance(choice, tw.turns.Command):
            next(choice)
    except StopIteration as done:
        return done.value
    return choice


if __name__ == "__main__":
    host(sys.argv[2]) if sys.argv[1] == "host" else guest(*sys.argv[1:])
