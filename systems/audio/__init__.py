"""Sound: the nodes that play it, its volume buses, and the process that mixes it.

Start at `player.py`, on which `positional.py`, `one_shots.py` and `music.py` build.
`speaker.py` hands its voices to `device.py`, which runs `decoding.py` and `mixing.py`.
"""
