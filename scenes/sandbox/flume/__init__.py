"""The sandbox from the side: a `tw.Liquid2D` between a mill and a beach. flume.toml lays it out."""

from tidewright.scenes.sandbox.flume import effects, hud, scenery  # noqa: F401 - flume.toml uses their nodes
