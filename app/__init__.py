"""Tidewright: a Godot-style 2D game engine in which water is real physics."""
