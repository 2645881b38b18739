"""Addresses and join codes, as players read and type them."""

from __future__ import annotations

import contextlib
import re
import secrets
import socket
from dataclasses import dataclass, field
from typing import NamedTuple

from tidewright.ecs.world.errors import TidewrightError

DEFAULT_PORT = 47110
LOOPBACK = "127.0.0.1"
CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
"""None that is easily taken for another."""
CODE_LENGTH = 6
_ADDRESS = re.compile(
    r"(?P<host>\[[0-9A-Fa-f:.]{2,45}\]|[\w.-]{1,253})(?::(?P<port>\d{1,5}))?(?:/(?P<code>.*))?", re.ASCII
)


class NetworkError(TidewrightError):
    """A match cannot be hosted or joined."""


class Address(NamedTuple):
    host: str
    port: int = DEFAULT_PORT

    def __str__(self) -> str:
        return self.host if self.port == DEFAULT_PORT else f"{self.host}:{self.port}"


@dataclass
class Invitation:
    """Where a host listens, and each guest's code. It lasts through rematches, so that the guests follow."""

    port: int = DEFAULT_PORT
    lan: bool = False
    codes: dict[int, str] = field(default_factory=dict)


def parse_address(text: str) -> tuple[Address, str]:
    """Such as "192.168.1.5", "pc.local:5000" or "192.168.1.5/K7M-2QX". The code is "" if there is none."""
    found = _ADDRESS.fullmatch(text.strip())
    if found and 0 < (port := int(found["port"] or DEFAULT_PORT)) < 2**16:
        return Address(found["host"], port), found["code"] or ""
    raise NetworkError(f"{text!r:.60} is not an address such as 192.168.1.5 or 192.168.1.5:{DEFAULT_PORT}.")


def new_code() -> str:
    letters = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
    return f"{letters[:3]}-{letters[3:]}"


def same_code(typed: str, code: str) -> bool:
    """Case, spaces and the dash do not matter."""
    one, other = (re.sub(r"[\s-]", "", text).upper().encode(errors="replace") for text in (typed, code))
    return secrets.compare_digest(one, other)


def own_address() -> str:
    """How others on the local network reach this machine."""
    with contextlib.suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # only looks up the route: nothing is sent
        return str(probe.getsockname()[0])
    return socket.gethostname()
