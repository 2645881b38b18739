"""Tools for authors: the inspector, reloading and shipping, a folder each, which says where to start."""
