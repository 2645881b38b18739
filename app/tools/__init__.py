"""Tools for authors: the inspector, reloading and shipping, a folder each."""
