"""Actions per seat, and the devices, bots and replays that feed them."""
