"""What a game is, how one is found and loaded, and how its trees are built. Start with game.py.

catalog.py finds a game, project.py and scripts.py load an author's, and tree_builder.py makes its trees.
"""
