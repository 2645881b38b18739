"""An icon for each class of node. Its colour tells a thing in the world from a control, as in Godot."""

from __future__ import annotations

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.color import Color
from tidewright.editor.gui import style
from tidewright.systems.ui.control import Control

WORLD, INTERFACE = Color.of("#8fb0f5"), Color.of("#9be39f")
_CLASSES = {
    "circle-dot": "Node", "water": "Water2D", "droplet": "Liquid2D",
    "faucet-drip": "LiquidTap2D", "circle-down": "LiquidDrain2D", "mountain": "HeightField2D",
    "image": "Sprite2D TextureRect NinePatchRect", "film": "AnimatedSprite2D AnimationPlayer",
    "video": "Camera2D", "layer-group": "CanvasLayer Parallax2D", "circle-half-stroke": "CanvasModulate",
    "lightbulb": "PointLight2D", "moon": "LightOccluder2D", "wand-magic-sparkles": "GPUParticles2D",
    "cube": "RigidBody2D", "cubes": "StaticBody2D", "person-running": "CharacterBody2D", "expand": "Area2D",
    "vector-square": "CollisionShape2D", "draw-polygon": "CollisionPolygon2D Polygon2D", "link": "Joint2D",
    "thumbtack": "PinJoint2D", "arrow-down-long": "Cast2D", "bezier-curve": "Path2D", "minus": "Line2D",
    "location-dot": "PathFollow2D", "route": "NavigationAgent2D", "map": "TiledMap TileMapLayer",
    "volume-high": "AudioStreamPlayer", "music": "MusicPlayer", "headphones": "AudioListener2D",
    "hourglass-half": "Timer", "paintbrush": "Arcade2D TimedDrawings SimulationView",
    "window-maximize": "Control", "font": "Label", "hand-pointer": "Button", "square-check": "CheckBox",
    "i-cursor": "LineEdit", "sliders": "HSlider", "bars-progress": "ProgressBar", "keyboard": "ActionPrompt",
    "square": "Panel ColorRect", "table-columns": "HBoxContainer", "bars": "VBoxContainer",
    "table-cells": "GridContainer", "compress": "CenterContainer MarginContainer",
    "scroll": "ScrollContainer",
}  # fmt: skip
_ICONS = {name: icon for icon, names in _CLASSES.items() for name in names.split()}
_FLUIDS = ("Water2D", "Liquid2D", "LiquidTap2D", "LiquidDrain2D")


def class_icon(kind: type | None) -> tuple[str, Color]:
    """That of its nearest base that has one. None is a class that is unknown."""
    if kind is None:
        return style.icon("circle-question"), style.ERROR
    name = next(base.__name__ for base in kind.__mro__ if base.__name__ in _ICONS)
    color = INTERFACE if issubclass(kind, Control) else WORLD if issubclass(kind, Node2D) else style.TEXT
    return style.icon(_ICONS[name]), style.WATER if name in _FLUIDS else color
