"""Hosting and joining from the menu and the command line, on loopback and on ports that the system picks."""

import contextlib
import functools
import shutil
import socket
from pathlib import Path
from unittest import mock

import pytest

from tests.app.shell import toys
from tests.app.shell.monkey import fence_in
from tests.systems.net import sitting as net
from tidewright.cli import main
from tidewright.commands import network, play
from tidewright.ecs.world.errors import TidewrightError
from tidewright.matches import replays
from tidewright.matches.guest import Guest
from tidewright.matches.replays import Setup
from tidewright.projects.user_data import DataFolder
from tidewright.shell import routes
from tidewright.shell.play.guest import GuestScreen
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.play.lobby import LobbyPage
from tidewright.shell.play.menus import EndingMenu
from tidewright.shell.title.join import JoinPage
from tidewright.shell.viewer.viewer import ViewerScreen
from tidewright.systems.net import client, hosting, server
from tidewright.systems.net.addresses import Invitation
from tidewright.systems.replay import library
from tidewright.systems.replay.reader import Replay


@pytest.fixture(autouse=True)
def brisk_and_fenced_in(monkeypatch):
    fence_in(monkeypatch)
    monkeypatch.setattr(server, "WRONG_CODE_SECONDS", 0.01)
    monkeypatch.setattr(client, "RETRY_SECONDS", 0.02)
    monkeypatch.setattr(hosting, "own_address", lambda: "127.0.0.1")
    monkeypatch.setattr(
        "tidewright.shell.title.seats.Setup", functools.partial(Setup, invitation=Invitation(0))
    )


class Both:
    """Steps the person at the shell and the other end."""

    def __init__(self, sitting, other):
        self.sitting, self.other = sitting, other

    def step(self):
        self.sitting.wait(0.1)
        for _ in range(6):
            self.other.step()

    def until(self, condition):
        net.run_until(self, condition)

    def play_out(self, *tables):
        def play_on():
            for table in tables:
                if table.legal:
                    table.submit(table.legal[-1])
            return isinstance(self.sitting.page, EndingMenu)

        self.until(play_on)


def test_a_host_invites_from_the_menu_and_the_guest_follows_into_a_rematch(sit, monkeypatch):
    monkeypatch.setattr(socket, "create_server", listen := mock.Mock(wraps=socket.create_server))
    sitting = sit(device="pad")
    sitting.choose("last-crate", "Host on the network")
    host = sitting.screen.hosting
    assert isinstance(sitting.page, LobbyPage)
    sitting.look()
    sitting.turn("Open to the local network")
    assert host._server.bound[0] == "127.0.0.1", "the fence let it off loopback"
    sitting.turn("Open to the local network")
    port, every_interface = host.address.port, ""
    asked = [call.args[0] for call in listen.call_args_list]
    assert asked == [("127.0.0.1", 0), (every_interface, port), ("127.0.0.1", port)]
    with contextlib.closing(Guest(host.address, host.codes[1], backend="numpy")) as guest:
        both = Both(sitting, guest)
        both.until(lambda: sitting.page is None and guest.display_tree)
        assert sitting.screen.match.seed > 10**6
        both.play_out(sitting.screen.tree.current_scene, guest.display_tree.current_scene)
        assert Replay(guest.replay).result.winner == sitting.screen.tree.winner
        assert library.retention_of(guest.replay) is library.Retention.PRUNABLE
        assert guest.display_tree.world.resource(DataFolder).writable
        sitting.choose("Rematch")
        both.until(lambda: guest.superseded)
        assert sitting.screen.hosting.codes == host.codes and sitting.screen.match.tree.tick == 0


@pytest.mark.parametrize("device", ["pad", "keyboard"])
def test_a_guest_types_its_way_in_plays_and_watches_the_replay(sit, tmp_path, device):
    with contextlib.closing(net.Sitting(toys.CRATES, ["bot:easy", "remote"], tmp_path)) as host:
        sitting = sit(device=device)
        both = Both(sitting, host)
        sitting.choose("Join")
        sitting.tap("back")
        sitting.choose("Join")
        page = sitting.page

        def enter(text):
            for letter in text if device == "pad" else ():
                sitting.choose(
                    next(
                        one
                        for one in page.get_children()
                        if getattr(one, "text", "") == letter and one is not page._field
                    )
                )
            if device == "keyboard":
                sitting.screen.gui.type(text.lower())

        enter(str(host.hosting.address))
        sitting.tap("pad:y" if device == "pad" else "key:enter")
        enter(host.hosting.codes[1] + "X")
        sitting.tap("pad:start" if device == "pad" else "key:enter")
        both.until(lambda: "not a code" in page._problem)
        sitting.look()
        sitting.tap(*(("pad:x", "pad:start") if device == "pad" else ("key:backspace", "key:enter")))
        both.until(lambda: isinstance(sitting.screen, GuestScreen))
        both.play_out(sitting.screen.tree.current_scene)
        sitting.choose("Watch the replay")
        assert isinstance(sitting.screen, ViewerScreen)


def test_a_guest_follows_a_restart_and_is_told_when_the_host_leaves(sit):
    setup = Setup(toys.CRATES, ["human", "remote"], backend="numpy", invitation=Invitation(0))
    with setup.start() as first:
        guest = Guest(first.host.hosting.address, first.host.hosting.codes[1], backend="numpy")
        net.run_until(first, lambda: guest.poll() or guest.display_tree)
        sitting = sit(GuestScreen(guest))
        first.host.hosting.close(returning=True)
    with setup.start() as second:
        Both(sitting, second).until(
            lambda: sitting.screen.guest is not guest and sitting.screen.guest.started
        )
    Both(sitting, sitting.screen.guest).until(lambda: sitting.page)
    assert (sitting.page.title, sitting.page.reason) == ("Match stopped", "The host has left.")
    assert [label for label, _ in sitting.page.choices] == ["Leave to the menu", "Look at the board", "Quit"]


def test_a_guest_whose_screen_cannot_be_made_gives_up_its_seat(sit, tmp_path):
    with contextlib.closing(net.Sitting(toys.CRATES, ["bot:easy", "remote"], tmp_path)) as host:
        guest, sitting = host.join(1), sit()
        host.guests.clear()
        sitting.screen.go(routes.Join(guest, "no-such-overlay"))
        sitting.wait(0.1)
        assert "no-such-overlay" in sitting.context.messages[0]
        Both(sitting, host).until(lambda: host.hosting.absent)
        assert not guest.client.connected


@pytest.mark.parametrize("waits", [True, False])
def test_a_guest_is_told_when_the_host_leaves_after_the_end_and_is_offered_no_rematch(sit, tmp_path, waits):
    with contextlib.closing(net.Sitting(toys.CRATES, ["bot:easy", "remote"], tmp_path)) as host:
        guest = host.join(1)
        host.guests.clear()
        sitting = sit(GuestScreen(guest))
        both = Both(sitting, host)
        sitting.pause()
        assert sitting.page.reason == "The match goes on while this menu is open."
        sitting.choose("Resume")
        both.play_out(sitting.screen.tree.current_scene)
        if waits:
            sitting.choose("Wait for a rematch")
    Both(sitting, guest).until(lambda: "The host has left." in sitting.context.messages)
    assert [label for label, _ in sitting.page.choices] == ["Watch the replay", "Menu"]


@pytest.mark.parametrize("players", ["human,remote", "remote,bot:easy", "remote,remote"])
def test_a_saved_match_is_hosted_again_with_the_same_seats(players):
    players = players.split(",")
    with Setup(toys.CRATES, players, backend="numpy", invitation=Invitation(0)).start() as match:
        path = match.recorder.path
    assert replays.resume_setup(toys.CRATES, Replay(path), "numpy").players == players


def test_a_continued_match_is_hosted_where_it_was(sit, tmp_path):
    sitting = sit(
        LiveScreen(Setup(toys.CRATES, ["human", "remote"], backend="numpy", invitation=Invitation(0)))
    )
    match, port, settings = (
        sitting.screen.match,
        sitting.screen.hosting.address.port,
        sitting.context.settings,
    )
    match.host.play(0, match.host.referee.legal(0)[0])
    sitting.tap("back")
    sitting.pause()
    sitting.choose("Save and leave", "Continue")
    assert sitting.screen.hosting.address == ("127.0.0.1", port)
    settings["hosted", "lan"] = True
    for path, invitation in (
        (match.recorder.path, Invitation(port, True)),
        (Path(shutil.copy(match.recorder.path, tmp_path / "other.replay")), Invitation()),
    ):
        setup = replays.resume_setup(toys.CRATES, Replay(path), "numpy")
        assert settings.with_invitation(setup).invitation == invitation


def test_the_command_line_hosts_and_a_wrong_code_exits_with_its_reason(sit, monkeypatch, capsys):
    statuses = []

    def show(screen):
        assert isinstance(screen, LiveScreen) and screen.match.players == ["human", "remote"]
        address = screen.hosting.address
        statuses.append(main(["play", "last-crate", "--join", f"{address}/AAA-AAA"]))
        statuses.append(main(["play", "last-crate", "--host", "--port", str(address.port)]))
        screen.close()

    for module in (play, network):
        monkeypatch.setattr(module, "require_display", lambda why: None)
    monkeypatch.setattr(play, "show", show)
    assert main(["play", "last-crate", "--host", "--port", "0"]) == 0 and statuses == [2, 2]
    errors = capsys.readouterr().err
    assert "not a code on the host's screen" in errors and "another program is using it" in errors
    assert len(list(library.replay_folder().glob("*.replay"))) == 1


def test_the_command_line_takes_no_seat_until_the_kernels_are_loaded(monkeypatch):
    steps = []

    def knock(*args, **kwargs):
        steps.append("seat")
        raise TidewrightError("No host is there.")

    monkeypatch.setattr(network, "require_display", lambda why: None)
    monkeypatch.setattr(network.library, "load", lambda: steps.append("kernels"))
    monkeypatch.setattr(network, "Guest", knock)
    assert (main(["play", "seawatch", "--join", "127.0.0.1/AAA-AAA"]), steps) == (2, ["kernels", "seat"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("regatta --host", "for turn-based games"),
        ("last-crate --lan", "--lan goes with --host"),
        ("last-crate --host --port 70000", "from 0 to 65535"),
        ("last-crate --host --players human,bot", "name each guest's seat remote"),
        ("last-crate --players human,remote", "needs --host"),
        ("last-crate --join a_b! ", "not an address"),
        ("last-crate --join pc --seed 0", "--seed does not go with --join"),
    ],
)
def test_bad_flags_name_their_cause(sit, capsys, arguments, cause):
    assert main(["play", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("how", ["back", "close"])
def test_leaving_the_join_page_ends_its_attempt(sit, how):
    sitting, guest = sit(), mock.Mock(ending="", stage=None)
    sitting.screen.push(JoinPage(sitting.screen, lambda address, code: guest, "127.0.0.1/ABC-123"))
    sitting.page.join()
    sitting.tap("back") if how == "back" else sitting.close()
    guest.close.assert_called_once()
