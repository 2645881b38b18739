"""The art and sound of the platformer template."""
