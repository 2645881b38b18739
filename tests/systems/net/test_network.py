"""Every socket here is on loopback, to a host that the test has started."""

import contextlib
import json
import socket
import threading

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect
from websockets.sync.server import serve

from tests.systems.net.sitting import Sitting, run_until
from tests.systems.turns.auction import GAME, Bid, Lock, Offered, Sale, Sold
from tidewright import Node, turns
from tidewright.ecs.scene.snapshot import Snapshot
from tidewright.ecs.world.errors import StateError
from tidewright.matches.guest import Guest
from tidewright.matches.replays import Setup
from tidewright.systems.net import client, messages, server
from tidewright.systems.net.addresses import Address, Invitation, NetworkError, parse_address, same_code
from tidewright.systems.replay import library
from tidewright.systems.replay.format import SIGNATURE
from tidewright.systems.replay.keyframes import pack_snapshot
from tidewright.systems.replay.reader import Replay
from tidewright.systems.turns.wire import pack_command


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(server, "WRONG_CODE_SECONDS", 0.01)
    monkeypatch.setattr(client, "RETRY_SECONDS", 0.02)


@pytest.fixture
def sitting(tmp_path):
    with contextlib.closing(Sitting(GAME, ["human", "remote", "remote"], tmp_path)) as made:
        yield made


@contextlib.contextmanager
def raw(sitting, seat=None, **changes):
    """A bare connection, which has asked for `seat` if there is one."""
    with connect(f"ws://{sitting.hosting.address}", proxy=None, close_timeout=0.1) as connection:
        if seat is not None:
            join = {
                "type": "join",
                "protocol": messages.PROTOCOL,
                "release": messages.release(),
                "code": sitting.hosting.codes[seat],
            }
            connection.send(json.dumps(join | changes))
        yield connection


def next_of(sitting, connection, wanted):
    for _ in range(5000):
        sitting.step()
        with contextlib.suppress(TimeoutError):
            kind, fields = messages.unpack(connection.recv(0.002))
            if kind == wanted:
                return fields
    raise AssertionError(f"No {wanted} came.")


def test_it_listens_on_loopback_and_nobody_moves_until_all_have_joined(sitting):
    assert sitting.hosting._server.bound[0] == "127.0.0.1"
    first = sitting.join(1)
    tables = sitting.table, first.display_tree.current_scene
    assert (first.players, first.absent) == (["remote", "human", "remote"], (2,))
    assert all(not table.legal and "Not everyone" in table.check(Lock()) for table in tables)
    sitting.join(2)
    run_until(sitting, lambda: all(table.legal for table in tables))


def test_each_guest_sees_only_its_own_and_all_get_the_replay(sitting, tmp_path):
    guests = [sitting.join(1), sitting.join(2)]
    tables = [sitting.table, *(guest.display_tree.current_scene for guest in guests)]

    def play_on():
        for seat, table in enumerate(tables):
            if table.legal:
                table.submit(
                    Lock()
                    if table.view.bids[seat] or not seat
                    else table.legal[-1]
                    if table.view.purses[seat]
                    else Lock()
                )
        return all(guest.replay and guest.display_tree.finished for guest in guests)

    run_until(sitting, play_on)
    for seat, guest in enumerate(guests, 1):
        log = tables[seat].log
        views = [part for entry in log for part in entry if isinstance(part, Sale)]
        assert {tuple(purse is not None for purse in view.purses) for view in views} == {
            (False, seat == 1, seat == 2)
        }
        events = [entry[1] for entry in log if entry[0] == "animate"]
        assert sum(isinstance(event, Sold) for event in events) == 3
        assert {event.seat for event in events if isinstance(event, Offered) and event.coins} == {seat}
        assert guest.display_tree.winner == sitting.match.tree.winner
        assert guest.replay.read_bytes() == (tmp_path / "host.replay").read_bytes()
        assert Replay(guest.replay).result.finished


def test_a_guests_replay_replaces_only_a_replay(sitting, tmp_path):
    (notes := tmp_path / "guest-1.replay").write_bytes(b"my only copy")
    (earlier := tmp_path / "guest-2.replay").write_bytes(SIGNATURE)
    first, second = sitting.join(1), sitting.join(2)

    def play_on():
        for table in (sitting.table, first.display_tree.current_scene, second.display_tree.current_scene):
            if table.legal:
                table.submit(Lock())
        return first.replay and second.replay

    run_until(sitting, play_on)
    assert notes.read_bytes() == b"my only copy" and "not a replay" in first.problem
    assert second.replay == earlier and library.in_library(first.replay)
    assert Replay(earlier).result.finished and Replay(first.replay).result.finished


def test_a_guest_undoes_and_foresees_refusals(sitting):
    table = sitting.join(1).display_tree.current_scene
    sitting.join(2)
    run_until(sitting, lambda: table.legal)
    assert table.check(Bid(99)) and not table.can_undo
    assert table.submit(Bid(2)) and not table.submit(Bid(1))
    run_until(sitting, lambda: table.can_undo)
    table.undo()
    run_until(sitting, lambda: table.legal)
    assert table.view.bids[1] == sitting.referee.state.bids[1] == 0


def test_a_dropped_guest_comes_back_by_itself_to_the_match_as_it_stands(sitting):
    guest, _ = sitting.join(1), sitting.join(2)
    table = guest.display_tree.current_scene
    run_until(sitting, lambda: table.legal)
    guest.client._connection.socket.shutdown(socket.SHUT_RDWR)
    table.submit(Bid(3))
    sitting.match.host.play(0, Lock())
    run_until(sitting, lambda: table.legal and table.view.locked[0])
    assert sitting.referee.state.bids[1] == 0 and not guest.ending


def test_commands_of_a_simultaneous_turn_may_cross(sitting):
    table = sitting.join(1).display_tree.current_scene
    sitting.join(2)
    run_until(sitting, lambda: table.legal)
    table.submit(Bid(3))
    sitting.match.host.play(0, Bid(1))
    run_until(sitting, lambda: table.legal)
    assert sitting.referee.state.bids == [1, 3, 0]


def test_a_call_that_was_hung_up_does_not_take_the_seat_from_the_next(sitting, monkeypatch):
    answered = threading.Event()

    def slowly(*arguments, **settings):
        answered.wait(60)
        return connect(*arguments, **settings)

    with monkeypatch.context() as patch:
        calling = threading.Event()
        patch.setattr(client, "connect", lambda *a, **k: calling.set() or slowly(*a, **k))
        first = client.Client(sitting.hosting.address, sitting.hosting.codes[1])
        assert calling.wait(60)
    first.close()
    sitting.join(1)
    holder = sitting.hosting._peers[1]
    answered.set()
    first._thread.join(60)
    sitting.join(2)
    assert sitting.hosting._peers.get(1) is holder


def test_a_seats_code_takes_it_over_and_the_hosts_leaving_is_told(sitting):
    old, new = sitting.join(1), sitting.join(1)
    run_until(sitting, lambda: old.ending)
    assert "joined from elsewhere" in old.ending and sitting.hosting.absent == (2,)
    sitting.hosting.close()
    run_until(new, lambda: new.ending)
    assert new.ending == "The host has left."


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"code": "AAA-AAA"}, "not a code"),
        ({"code": "\ud800"}, "not a code"),
        ({"code": 7}, "not a request to join"),
        ({"release": "0.0.1"}, "same version"),
        ({"protocol": 0}, "same version"),
        ({"game": "duel"}, "playing auction"),
    ],
    ids=range(6),
)
def test_a_bad_join_is_refused_with_its_reason_and_unseats_nobody(sitting, changes, reason):
    guest = sitting.join(1)
    with raw(sitting, 1, **changes) as connection, pytest.raises(ConnectionClosed, match=reason):
        connection.recv(10)
    sitting.step()
    assert sitting.hosting.absent == (2,) and not guest.ending


def test_bad_requests_are_refused_and_change_nothing(sitting):
    sitting.join(2)
    before = turns.copy_state(sitting.referee.state)
    commands = [
        pack_command(Bid(99)),
        pack_command(turns.Undo()),
        '["Bid",1,{"coins":"1"}]',
        '["Bid",9,{}]',
        "{",
    ]
    requests = ["", "[", "[]", "[" * 20_000, b"\xff", '{"type":"command"}', '{"type":"command","command":[]}']
    with raw(sitting, 1) as connection:
        for request in requests + [
            json.dumps({"type": "command", "command": one, "seat": 0}) for one in commands
        ]:
            connection.send(request)
            assert next_of(sitting, connection, "answer")["refusal"]
        connection.send("x" * (messages.LONGEST_FROM_GUEST + 1))
        with pytest.raises(ConnectionClosed, match="1009"):
            connection.recv(10)
    assert (sitting.referee.state, sitting.match.tree.tick) == (before, 0)
    table = sitting.join(1).display_tree.current_scene
    run_until(sitting, lambda: table.legal)
    table.submit(Bid(1))
    run_until(sitting, lambda: sitting.referee.state.bids == [0, 1, 0])


def test_web_pages_noise_and_silence_do_not_disturb_the_match(sitting):
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://{sitting.hosting.address}", origin="http://localhost", proxy=None)
    with socket.create_connection(sitting.hosting.address) as noise, raw(sitting):
        noise.sendall(b"\x00\xff" * 999 + b"\r\n\r\n")
        assert sitting.join(1).seat == 1


def test_a_match_that_cannot_have_its_port_replaces_no_replay(sitting, tmp_path):
    earlier = tmp_path / "earlier.replay"
    Setup(GAME, ["bot:easy", "bot:easy"], backend="numpy", record=earlier).start().close()
    before, taken = earlier.read_bytes(), Invitation(port=sitting.hosting.address.port)
    with pytest.raises(NetworkError, match="another program"):
        Setup(GAME, ["human", "remote"], backend="numpy", record=earlier, invitation=taken).start()
    assert earlier.read_bytes() == before


def test_a_port_in_use_and_a_port_with_no_match_are_named(sitting):
    address = sitting.hosting.address
    with pytest.raises(NetworkError, match=f"port {address.port}: another program"):
        server.Server("auction", {}, address.port, lan=False)
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        guest = Guest(Address(*unlistening.getsockname()), "AAA-AAA", backend="numpy")
        run_until(guest, lambda: guest.ending)
    assert "No match answers at 127.0.0.1:" in guest.ending


@pytest.mark.parametrize(
    "reply",
    [
        "text",
        b"\x01\x02",
        messages.pack("update", beats=[]),
        messages.pack("welcome", game="nothing", mode="", seat=0, players=["human"], options={}),
        messages.pack("welcome", game="sandbox", mode="default", seat=0, players=["human"], options={}),
    ],
    ids=range(5),
)
def test_a_guest_leaves_a_host_that_talks_nonsense(reply):
    def answer(connection):
        connection.send(reply)
        with contextlib.suppress(ConnectionClosed):
            list(connection)

    with serve(answer, "127.0.0.1", 0) as mock:
        threading.Thread(target=mock.serve_forever, daemon=True).start()
        guest = Guest(Address(*mock.socket.getsockname()), "AAA-AAA", backend="numpy")
        run_until(guest, lambda: guest.ending)
    assert guest.ending.startswith("The host") and guest.display_tree is None


def test_a_message_cannot_refer_to_a_tree():
    with pytest.raises(StateError, match="part of a tree"):
        messages.pack("update", view=[Node("Crate")])
    for reference in (["node", 1], ["stream", "main"], ["component", 1, "tw.Transform"]):
        message = pack_snapshot(Snapshot({"type": "update", "fields": {"view": reference}}, []))
        with pytest.raises(NetworkError, match="cannot be read"):
            messages.unpack(message)


def test_addresses_and_codes_as_people_type_them():
    assert parse_address(" pc.local ") == (Address("pc.local", 47110), "")
    assert parse_address("[::1]:5000/k7m 2qx") == (Address("[::1]", 5000), "k7m 2qx")
    assert same_code("k7m 2qx", "K7M-2QX") and not same_code("K7M-2Q", "K7M-2QX")
    for text in ("", "pc:0", "pc:99999", "a b", "ws://pc", "me@pc"):
        with pytest.raises(NetworkError, match="not an address"):
            parse_address(text)
