"""The sandbox's flume. Its pictures are in the world's metres, to the shapes in its flume.toml."""
