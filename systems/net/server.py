"""The host's sockets. They run in a thread of their own, which touches nothing of the game."""

from __future__ import annotations

import asyncio
import contextlib
import errno
import logging
import os
import queue
import socket
import threading
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed

from tidewright.systems.net import messages
from tidewright.systems.net.addresses import LOOPBACK, NetworkError, same_code
from tidewright.systems.net.messages import DISMISSED

JOIN_SECONDS = 5.0
WRONG_CODE_SECONDS = 0.5
"""Wrong codes are answered one at a time, each this late, which puts guessing out of reach."""
MOST_JOINING = 16
MOST_UNSENT = 1024
PING_SECONDS = 4.0
GOODBYE_SECONDS = 2.0
RESTARTING, BUSY = 1012, 1013
CONNECTION: dict[str, Any] = {
    "open_timeout": JOIN_SECONDS,
    "ping_interval": PING_SECONDS,
    "ping_timeout": 3 * PING_SECONDS,
    "close_timeout": GOODBYE_SECONDS / 2,
    "logger": logging.Logger("tidewright.net", logging.CRITICAL),  # a stranger's bad handshake is no news
}
"""The settings of both ends."""


class Peer:
    """One connection that holds a seat."""

    def __init__(self, seat: int, connection: ServerConnection) -> None:
        self.seat, self.connection = seat, connection
        self.outbox: asyncio.Queue[bytes] = asyncio.Queue()
        self.heard = asyncio.Event()
        self._loop = asyncio.get_running_loop()

    def send(self, message: bytes) -> None:
        self._loop.call_soon_threadsafe(self._post, message)

    def listen_on(self) -> None:
        self._loop.call_soon_threadsafe(self.heard.set)

    def _post(self, message: bytes) -> None:
        if self.outbox.qsize() < MOST_UNSENT:
            self.outbox.put_nowait(message)
        else:
            self.connection.transport.abort()


class PeerEvent(NamedTuple):
    peer: Peer
    kind: str
    """One of "joined", "request" and "left"."""
    request: Mapping[str, Any] = {}


class Server:
    def __init__(self, game: str, codes: Mapping[int, str], port: int, lan: bool) -> None:
        self._game, self._codes = game, dict(codes)
        self._events: queue.SimpleQueue[PeerEvent] = queue.SimpleQueue()
        self._peers: dict[int, Peer] = {}
        self._joining, self._close_code = 0, DISMISSED
        try:
            listener = socket.create_server(("" if lan else LOOPBACK, port))
        except OSError as error:
            in_use = error.errno == errno.EADDRINUSE
            cause = "another program is using it" if in_use else os.strerror(error.errno or 0)
            raise NetworkError(f"Cannot host on port {port}: {cause}. Choose another with --port.") from None
        self.bound: tuple[str, int] = listener.getsockname()
        self._loop, self._closing, self._refusing = asyncio.new_event_loop(), asyncio.Event(), asyncio.Lock()
        serving = self._serve(listener)
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=[serving], daemon=True)
        self._thread.start()

    def poll(self) -> Iterator[PeerEvent]:
        """What has happened so far. A guest's next request is read only once its last has been taken."""
        for _ in range(self._events.qsize()):
            yield (event := self._events.get())
            if event.kind == "request":
                event.peer.listen_on()

    def close(self, returning: bool = False) -> None:
        """Send what is still owed, briefly, and dismiss the guests, or ask them to join again."""
        if not self._loop.is_closed():
            self._close_code = RESTARTING if returning else DISMISSED
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join(3 * GOODBYE_SECONDS)
            if not self._thread.is_alive():
                self._loop.close()

    async def _serve(self, listener: socket.socket) -> None:
        limits: dict[str, Any] = {"origins": [None], "max_size": messages.LONGEST_FROM_GUEST}
        server = await serve(self._attend, sock=listener, server_header=None, **limits, **CONNECTION)
        await self._closing.wait()
        server.server.close()
        await asyncio.gather(*(self._dismiss(peer, "The host has left.") for peer in self._peers.values()))
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for connection in server.connections:
            connection.transport.abort()
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    async def _dismiss(self, peer: Peer, reason: str) -> None:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(peer.outbox.join(), GOODBYE_SECONDS)
        await peer.connection.close(self._close_code, reason)

    async def _attend(self, connection: ServerConnection) -> None:
        with contextlib.suppress(ConnectionClosed, TimeoutError):
            if self._joining >= MOST_JOINING:
                await connection.close(BUSY, "The host is busy.")
                return
            self._joining += 1
            try:
                text = await asyncio.wait_for(connection.recv(), JOIN_SECONDS)
                seat = await self._seat_for(messages.read_request(text))
            except NetworkError as refusal:
                await connection.close(DISMISSED, str(refusal).encode()[:120].decode(errors="ignore"))
                return
            finally:
                self._joining -= 1
            await self._keep(Peer(seat, connection))

    async def _seat_for(self, request: Mapping[str, Any]) -> int:
        code, game, release = request.get("code"), request.get("game"), messages.release()
        if request.get("type") != "join" or not isinstance(code, str):
            raise NetworkError("That is not a request to join.")
        if (request.get("protocol"), request.get("release")) != (messages.PROTOCOL, release):
            raise NetworkError(f"The host runs Tidewright {release}, and you need the same version.")
        async with self._refusing:
            seat = next((seat for seat, own in self._codes.items() if same_code(code, own)), None)
            if seat is None:
                await asyncio.sleep(WRONG_CODE_SECONDS)
                raise NetworkError("That is not a code on the host's screen.")
        if game not in (None, self._game):
            raise NetworkError(f"The host is playing {self._game}.")
        return seat

    async def _keep(self, peer: Peer) -> None:
        earlier, self._peers[peer.seat] = self._peers.get(peer.seat), peer
        self._events.put(PeerEvent(peer, "joined"))
        tasks = [asyncio.create_task(self._write(peer))]
        if earlier is not None:
            closing = earlier.connection.close(DISMISSED, "Your seat was joined from elsewhere.")
            tasks.append(asyncio.create_task(closing))
        try:
            async for text in peer.connection:
                peer.heard.clear()
                self._events.put(PeerEvent(peer, "request", messages.read_request(text)))
                await peer.heard.wait()
        finally:
            tasks[0].cancel()
            if self._peers.get(peer.seat) is peer:
                del self._peers[peer.seat]
            self._events.put(PeerEvent(peer, "left"))

    async def _write(self, peer: Peer) -> None:
        with contextlib.suppress(ConnectionClosed):
            while True:
                await peer.connection.send(await peer.outbox.get())
                peer.outbox.task_done()
