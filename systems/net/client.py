"""A guest's socket, which joins again by itself after a drop. Its thread touches nothing of the game."""

from __future__ import annotations

import contextlib
import json
import queue
import threading
from collections.abc import Iterator

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from tidewright.systems.net import messages
from tidewright.systems.net.addresses import Address
from tidewright.systems.net.server import CONNECTION
from tidewright.systems.replay.format import printable

RETRY_SECONDS = 1.0
MOST_UNREAD = 256


class Client:
    def __init__(self, address: Address, code: str, game: str | None = None) -> None:
        self.address = address
        self.connected = False
        self.ending = ""
        """Why there will be no more messages, as a sentence for the player."""
        join = {"type": "join", "protocol": messages.PROTOCOL, "release": messages.release()}
        self._join = json.dumps(join | {"code": code[:40], "game": game})
        self._inbox: queue.Queue[bytes | str] = queue.Queue(MOST_UNREAD)
        self._connection: ClientConnection | None = None
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def poll(self) -> Iterator[bytes | str]:
        for _ in range(self._inbox.qsize()):
            yield self._inbox.get()

    def send(self, request: dict[str, object]) -> None:
        """Lost if the connection is down. Joining again brings the match as it stands."""
        if (connection := self._connection) is not None:
            with contextlib.suppress(ConnectionClosed):
                connection.send(json.dumps(request))

    def close(self) -> None:
        self._closing.set()
        if (connection := self._connection) is not None:
            connection.close()

    def _run(self) -> None:
        ever_joined = False
        while not self._closing.is_set():
            try:
                self._listen()
            except ConnectionClosed as closed:
                if closed.rcvd is not None and closed.rcvd.code == messages.DISMISSED:
                    self.ending = printable(closed.rcvd.reason) or "The host has left."
            except (OSError, ValueError, WebSocketException):
                pass
            ever_joined, self.connected, self._connection = ever_joined or self.connected, False, None
            if not (ever_joined or self.ending):
                self.ending = f"No match answers at {self.address}. Is the host open to the local network?"
            if self.ending:
                return
            self._closing.wait(RETRY_SECONDS)

    def _listen(self) -> None:
        url, longest = f"ws://{self.address.host}:{self.address.port}", messages.LONGEST_FROM_HOST
        with connect(url, proxy=None, max_size=longest, user_agent_header=None, **CONNECTION) as connection:
            self._connection = connection
            if not self._closing.is_set():  # or it would take the seat from whoever has called since
                connection.send(self._join)
            while not self._closing.is_set():
                message, self.connected = connection.recv(), True
                while not self._closing.is_set():
                    with contextlib.suppress(queue.Full):
                        self._inbox.put(message, timeout=RETRY_SECONDS)
                        break
