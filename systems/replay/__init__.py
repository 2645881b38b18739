"""Records, reads, plays and checks replays: inputs, hashes and keyframes. Start with format.py.

recorder.py writes one, reader.py opens it, and playback.py runs it. library.py is the player's folder.
"""
