"""Where a saved match was hosted. The settings keep it, since a stranger's replay must open no port."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from tidewright.replays import Setup
from tidewright.systems.net.addresses import Invitation
from tidewright.systems.shell.settings import Settings


def remember_hosting(settings: Settings, replay: Path, invitation: Invitation) -> None:
    settings["hosted", "replay"] = str(replay.absolute())
    settings["hosted", "port"], settings["hosted", "lan"] = invitation.port, invitation.lan


def hosted_as_before(setup: Setup, settings: Settings) -> Setup:
    if setup.resume is None or str(setup.resume.replay.path.absolute()) != settings["hosted", "replay"]:
        return setup
    return replace(setup, invitation=Invitation(settings["hosted", "port"], settings["hosted", "lan"]))
