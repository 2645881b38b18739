"""Recording, reading and checking replays."""
