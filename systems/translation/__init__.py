"""Translation: a game's catalogues, and the player's language. `tr` is in `ecs/world/messages.py`.

Start at `server.py`. `files.py` and `locales.py` load their libraries only for a game that has translations.
"""
