"""What to write in place of the names that Godot has and Tidewright lacks.

A table is asked only about a name that the object does not have.
"""

CALLBACKS = {
    "_init": "Use `__init__`, a default in the class, or `_ready`",
    "_integrate_forces": "Apply forces, or set `linear_velocity`, in `_physics_process`",
    "_notification": "Use `_enter_tree`, `_ready` and `_exit_tree`",
    "_unhandled_key_input": "Use `_unhandled_input`, with an action",
    "_shortcut_input": "Use `_input`, with an action",
    "_gui_input": "Connect to the control's signals, or give a button an `action`",
    "_input_event": "Use `_input`, with `tw.Input.get_pointer` and `tw.intersect_point`",
    "_mouse_enter": "Use `tw.Input.get_pointer` and `tw.intersect_point`",
    "_mouse_exit": "Use `tw.Input.get_pointer` and `tw.intersect_point`",
    "_pressed": "Connect a method to the `pressed` signal",
    "_toggled": "Connect a method to the `toggled` signal",
    "_to_string": "Use `__str__`",
    "_get_property_list": "Declare each property in the class",
    "_get_configuration_warnings": "Raise an error in `_ready`",
    **dict.fromkeys(
        ("_fixed_process", "_physics_update", "_update", "update", "on_update"), "Use `_physics_process`"
    ),
    "on_draw": "Use `_draw`",
}

_POINTER = "Use `tw.Input.get_pointer()`"
_SCREEN = "The screen is 1280x720 units, and a camera shows `view_height` metres"
_DRAW = "circle rect line arc polygon polyline multiline texture string"
MEMBERS = {
    "Node": {
        "duplicate": "Instantiate its scene or its class again",
        "get_viewport": "The tree has `set_input_as_handled`",
        "connect": "Write `node.signal.connect(method)`",
        "disconnect": "Write `node.signal.disconnect(method)`",
        "is_connected": "Write `node.signal.is_connected(method)`",
        "tree_exited": "Use `tree_exiting`",
        **dict.fromkeys(("set_meta", "get_meta", "has_meta"), "Keep it in a field"),
        **dict.fromkeys(("get_process_delta_time", "get_physics_process_delta_time"), "Pass `delta` on"),
        **dict.fromkeys(("set_process_input", "set_process_unhandled_input"), "Test a field in `_input`"),
    },
    "Node2D": {
        "self_modulate": "Use `modulate`, which tints its children too",
        "z_as_relative": "`z_index` is always added to the parent's",
        "top_level": "Add it to the scene's root instead",
        "show_behind_parent": "Set `z_index = -1`",
        "transform": "Use `position`, `rotation` and `scale`. It faces `tw.Vector2.from_angle(rotation)`",
        "skew": "Transforms never skew",
        "global_scale": "Use `scale`",
        "global_transform": "Use `global_position`, `global_rotation`, `to_global` and `to_local`",
        "get_global_mouse_position": _POINTER,
        "get_local_mouse_position": f"{_POINTER} and `to_local`",
        "get_viewport_rect": _SCREEN,
        "get_world_2d": "Use `tw.intersect_ray`, `tw.intersect_point` or `tw.intersect_shape`",
        **{f"draw_{what}": f"Write `canvas.draw_{what}(...)` in `_draw`" for what in _DRAW.split()},
    },
    "Sprite2D": {
        "centered": "A sprite is always centred; move it with `offset`",
        "region_enabled": "Setting `region_rect` is enough",
        "frame_coords": "Set `frame`, which counts along the rows",
    },
    "Camera2D": {
        "position_smoothing_enabled": "Set `position_smoothing_speed` above 0",
        "current": "Call `make_current()`",
    },
    "Timer": {"process_callback": "A timer always counts ticks"},
    "PhysicsBody2D": {
        "physics_material_override": "Set `friction` and `bounce`",
        "add_collision_exception_with": "Use `collision_layer` and `collision_mask`",
    },
    "StaticBody2D": dict.fromkeys(
        ("constant_linear_velocity", "constant_angular_velocity"), "Move it, and it carries what is on it"
    ),
    "RigidBody2D": {
        "velocity": "Use `linear_velocity`",
        "move_and_slide": "Apply a force, or make it a `CharacterBody2D`",
        "is_on_floor": "Use a `RayCast2D`, or make it a `CharacterBody2D`",
        "continuous_cd": "Leave it out: nothing passes through a wall at any speed",
        "freeze_mode": "Leave it out: a frozen body carries what is on it",
        "custom_integrator": "Set `gravity_scale = 0`, or make it a `CharacterBody2D`",
        **dict.fromkeys(("contact_monitor", "max_contacts_reported"), "Leave it out: contacts always signal"),
        **dict.fromkeys(
            ("constant_force", "constant_torque", "add_constant_force", "add_constant_central_force"),
            "Apply it in each `_physics_process`",
        ),
    },
    "CharacterBody2D": {
        "linear_velocity": "Use `velocity`",
        "motion_mode": "For a top-down game, set `up_direction = (0, 0)`",
        **dict.fromkeys(
            ("apply_force", "apply_impulse", "apply_central_force", "apply_central_impulse"),
            "Add to `velocity`, or make it a `RigidBody2D`",
        ),
    },
    "Area2D": dict.fromkeys(
        ("gravity_space_override", "gravity_direction", "gravity_point", "linear_damp_space_override"),
        "Apply forces to `get_overlapping_bodies()` in `_physics_process`",
    ),
    "Tree": {"quit": "`finish(winner)` ends the match"},
    "InputEvent": dict.fromkeys(
        ("keycode", "physical_keycode", "button_index", "pressed"),
        "Bind the key to an action, and test `event.is_action_pressed(action)`",
    ),
}


def advice(kind: type, name: str) -> str:
    """A whole message, or "" if the name is not known to be Godot's."""
    verb, _, field = name.partition("_")
    if verb in ("get", "set", "is") and _is_property(kind, field):
        return f"{kind.__name__} has no {name!r}. Use the property `{field}`."
    for base in kind.__mro__:
        if base.__module__.startswith("tidewright.") and name in MEMBERS.get(base.__name__, ()):
            return f"Tidewright's {base.__name__} has no {name!r}. {MEMBERS[base.__name__][name]}."
    return ""


def _is_property(kind: type, name: str) -> bool:
    """One of the engine's. Godot has a getter and a setter for each."""
    bases = (base for base in kind.__mro__ if base.__module__.startswith("tidewright."))
    return any(name in vars(base) and not callable(vars(base)[name]) for base in bases)
