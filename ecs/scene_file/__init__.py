"""Scenes as TOML: reading, building and saving them. docs/scene-files.md describes the format."""
