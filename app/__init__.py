"""Tidewright: a Godot-style 2D game engine in which water is real physics.

The public API is what `__all__` lists, with the members that docs/reference/api.md gives.
Importing it loads no graphics.
"""

from tidewright import testing, turns
from tidewright.ecs.files.packed import PackedScene, load_scene
from tidewright.ecs.files.saver import save_scene
from tidewright.ecs.scene.node import Node, ProcessMode, is_instance_valid
from tidewright.ecs.scene.node2d import Appearance, Node2D
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.simulation_view import SimulationView, get_time
from tidewright.ecs.scene.snapshot import Snapshot
from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.scene.units import Quantity
from tidewright.ecs.world import registry as _registry
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.component import Component, DenseComponent, column
from tidewright.ecs.world.errors import FreedError, InvalidValueError, StateError, TidewrightError
from tidewright.ecs.world.maths import (
    acos,
    asin,
    atan,
    atan2,
    cos,
    exp,
    hypot,
    interp,
    log,
    pow,
    sin,
    sin_cos,
    tan,
    tanh,
)
from tidewright.ecs.world.messages import tr, tr_n
from tidewright.ecs.world.random import RandomNumberGenerator
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.saved import saved
from tidewright.ecs.world.scalars import (
    angle_difference,
    clamp,
    deg_to_rad,
    inverse_lerp,
    is_equal_approx,
    is_zero_approx,
    lerp,
    lerp_angle,
    move_toward,
    pingpong,
    rad_to_deg,
    remap,
    rotate_toward,
    sign,
    smoothstep,
    snapped,
    wrap,
    wrapf,
)
from tidewright.ecs.world.schedule import TICK_RATE, Stage
from tidewright.ecs.world.search import distances_from
from tidewright.ecs.world.slips import SlipWarning
from tidewright.ecs.world.tables import View
from tidewright.ecs.world.transform import Transform, Velocity
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.ecs.world.world import World
from tidewright.projects.challenge import Challenge
from tidewright.projects.game import Game
from tidewright.projects.options import Option
from tidewright.projects.progress import Progress
from tidewright.projects.scene_tree import SceneTree
from tidewright.projects.tutorial import Coach, Lesson, Tutorial
from tidewright.projects.user_data import UserData
from tidewright.systems.animation.animation import Animation, MethodTrack, PropertyTrack
from tidewright.systems.animation.journey import Journey, Leg
from tidewright.systems.animation.player import AnimationPlayer
from tidewright.systems.animation.timer import Timer
from tidewright.systems.animation.tween import Tween
from tidewright.systems.audio.buses import AudioServer, db_to_linear, linear_to_db
from tidewright.systems.audio.music import MusicPlayer
from tidewright.systems.audio.one_shots import play_sound
from tidewright.systems.audio.player import AudioStreamPlayer
from tidewright.systems.audio.positional import AudioListener2D, AudioStreamPlayer2D
from tidewright.systems.input.actions import Input
from tidewright.systems.input.bindings import InputMap
from tidewright.systems.input.bots import Bot
from tidewright.systems.input.events import InputEvent
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.liquid.plumbing import LiquidDrain2D, LiquidTap2D
from tidewright.systems.liquid.readings import LiquidReading
from tidewright.systems.navigation.agent import NavigationAgent2D
from tidewright.systems.navigation.curve import Curve2D
from tidewright.systems.navigation.grid import AStarGrid2D
from tidewright.systems.navigation.path import Path2D, PathFollow2D
from tidewright.systems.navigation.planner import map_get_path
from tidewright.systems.physics.area import Area2D
from tidewright.systems.physics.bodies import RigidBody2D, StaticBody2D
from tidewright.systems.physics.body import Body, Gravity
from tidewright.systems.physics.character import CharacterBody2D
from tidewright.systems.physics.collider import Collider
from tidewright.systems.physics.contacts import Contacts
from tidewright.systems.physics.hull import Drag, Hull, Planing, Wake, WaveDrift
from tidewright.systems.physics.joints import (
    DampedSpringJoint2D,
    GrooveJoint2D,
    PinJoint2D,
    RopeJoint2D,
    WeldJoint2D,
)
from tidewright.systems.physics.queries import (
    KinematicCollision2D,
    RayHit,
    cast_shape,
    intersect_point,
    intersect_ray,
    intersect_shape,
)
from tidewright.systems.physics.ray import RayCast2D, ShapeCast2D
from tidewright.systems.physics.shape_nodes import CollisionPolygon2D, CollisionShape2D
from tidewright.systems.physics.shapes import (
    CapsuleShape2D,
    ChainShape2D,
    CircleShape2D,
    ConcavePolygonShape2D,
    ConvexPolygonShape2D,
    RectangleShape2D,
    SegmentShape2D,
)
from tidewright.systems.render.arcade_node import Arcade2D
from tidewright.systems.render.camera import Camera2D, CanvasLayer
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.render.height_field import HeightField2D
from tidewright.systems.render.lights import CanvasModulate, LightOccluder2D, OccluderPolygon2D, PointLight2D
from tidewright.systems.render.parallax import Parallax2D
from tidewright.systems.render.particles import GPUParticles2D
from tidewright.systems.render.shapes import Line2D, Polygon2D
from tidewright.systems.render.sprites import ShaderMaterial, Sprite, Sprite2D
from tidewright.systems.render.timed_drawings import TimedDrawings
from tidewright.systems.replay.marks import mark_event
from tidewright.systems.sprite_animation.animated_sprite import AnimatedSprite2D, SpriteAnimation
from tidewright.systems.tiles.bodies import TileMapBody
from tidewright.systems.tiles.level import TiledMap
from tidewright.systems.tiles.tile_map import TileMapLayer
from tidewright.systems.translation.server import TranslationServer
from tidewright.systems.ui.buttons import Button, CheckBox
from tidewright.systems.ui.containers import (
    CenterContainer,
    GridContainer,
    HBoxContainer,
    MarginContainer,
    Panel,
    PanelContainer,
    VBoxContainer,
)
from tidewright.systems.ui.control import Control
from tidewright.systems.ui.labels import ActionPrompt, Label, TextureRect
from tidewright.systems.ui.line_edit import LineEdit
from tidewright.systems.ui.prompt_bar import PromptBar
from tidewright.systems.ui.ranges import HSlider, ProgressBar
from tidewright.systems.ui.rects import ColorRect, NinePatchRect
from tidewright.systems.ui.remap import RemapButton
from tidewright.systems.ui.scroll import ScrollContainer
from tidewright.systems.ui.theme import Theme
from tidewright.systems.ui.virtual_devices import VirtualDevices
from tidewright.systems.water.node import Water2D
from tidewright.systems.water.solver import (
    Absorbing,
    FixedLevel,
    Gauge,
    Inflow,
    Source,
    Wall,
    Water,
    WaveMaker,
    bed_from_image,
)

__all__ = [
    "TICK_RATE",
    "AStarGrid2D",
    "Absorbing",
    "ActionPrompt",
    "AnimatedSprite2D",
    "Animation",
    "AnimationPlayer",
    "Appearance",
    "Arcade2D",
    "Area2D",
    "AudioListener2D",
    "AudioServer",
    "AudioStreamPlayer",
    "AudioStreamPlayer2D",
    "Body",
    "Bot",
    "Button",
    "Camera2D",
    "Canvas",
    "CanvasLayer",
    "CanvasModulate",
    "CapsuleShape2D",
    "CenterContainer",
    "ChainShape2D",
    "Challenge",
    "CharacterBody2D",
    "CheckBox",
    "CircleShape2D",
    "Coach",
    "Collider",
    "CollisionPolygon2D",
    "CollisionShape2D",
    "Color",
    "ColorRect",
    "Component",
    "ConcavePolygonShape2D",
    "Contacts",
    "Control",
    "ConvexPolygonShape2D",
    "Curve2D",
    "DampedSpringJoint2D",
    "DenseComponent",
    "Drag",
    "FixedLevel",
    "FreedError",
    "GPUParticles2D",
    "Game",
    "Gauge",
    "Gravity",
    "GridContainer",
    "GrooveJoint2D",
    "HBoxContainer",
    "HSlider",
    "HeightField2D",
    "Hull",
    "Inflow",
    "Input",
    "InputEvent",
    "InputMap",
    "InvalidValueError",
    "Journey",
    "KinematicCollision2D",
    "Label",
    "Leg",
    "Lesson",
    "LightOccluder2D",
    "Line2D",
    "LineEdit",
    "Liquid2D",
    "LiquidDrain2D",
    "LiquidReading",
    "LiquidTap2D",
    "MarginContainer",
    "MethodTrack",
    "MusicPlayer",
    "NavigationAgent2D",
    "NinePatchRect",
    "Node",
    "Node2D",
    "OccluderPolygon2D",
    "Option",
    "PackedScene",
    "Panel",
    "PanelContainer",
    "Parallax2D",
    "Path2D",
    "PathFollow2D",
    "PinJoint2D",
    "Planing",
    "Point",
    "PointLight2D",
    "Polygon2D",
    "ProcessMode",
    "Progress",
    "ProgressBar",
    "PromptBar",
    "PropertyTrack",
    "Quantity",
    "RandomNumberGenerator",
    "RayCast2D",
    "RayHit",
    "Rect2",
    "RectangleShape2D",
    "RemapButton",
    "RigidBody2D",
    "RopeJoint2D",
    "SceneTree",
    "ScrollContainer",
    "SegmentShape2D",
    "ShaderMaterial",
    "ShapeCast2D",
    "Signal",
    "SimulationView",
    "SlipWarning",
    "Snapshot",
    "Source",
    "Sprite",
    "Sprite2D",
    "SpriteAnimation",
    "Stage",
    "StateError",
    "StaticBody2D",
    "System",
    "TextureRect",
    "Theme",
    "TidewrightError",
    "TileMapBody",
    "TileMapLayer",
    "TiledMap",
    "TimedDrawings",
    "Timer",
    "Transform",
    "TranslationServer",
    "Tree",
    "Tutorial",
    "Tween",
    "UserData",
    "VBoxContainer",
    "Vector2",
    "Velocity",
    "View",
    "VirtualDevices",
    "Wake",
    "Wall",
    "Water",
    "Water2D",
    "WaveDrift",
    "WaveMaker",
    "WeldJoint2D",
    "World",
    "acos",
    "angle_difference",
    "asin",
    "atan",
    "atan2",
    "bed_from_image",
    "cast_shape",
    "clamp",
    "column",
    "cos",
    "db_to_linear",
    "deg_to_rad",
    "distances_from",
    "exp",
    "get_time",
    "hypot",
    "interp",
    "intersect_point",
    "intersect_ray",
    "intersect_shape",
    "inverse_lerp",
    "is_equal_approx",
    "is_instance_valid",
    "is_zero_approx",
    "lerp",
    "lerp_angle",
    "linear_to_db",
    "load_scene",
    "log",
    "map_get_path",
    "mark_event",
    "move_toward",
    "pingpong",
    "play_sound",
    "pow",
    "rad_to_deg",
    "remap",
    "rotate_toward",
    "save_scene",
    "saved",
    "sign",
    "sin",
    "sin_cos",
    "smoothstep",
    "snapped",
    "tan",
    "tanh",
    "testing",
    "tr",
    "tr_n",
    "transient",
    "turns",
    "wrap",
    "wrapf",
]
_registry.public.update({name: globals()[name] for name in __all__})
