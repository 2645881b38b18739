"""Makes a standalone folder of one game, in which app/shipped.py then runs. Start with build.py.

bundle.py says what goes in, from the files that collector.py finds. folder.py replaces an earlier build.
"""
