"""Files on disk: files.py finds those that nodes name, and locks.py keeps two windows from writing one."""
