"""One folder per capability, each added to a tree as one plugin."""
