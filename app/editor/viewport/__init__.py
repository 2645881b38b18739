"""The picture of the scene, and the tools that work on it. Start with viewport.py."""
