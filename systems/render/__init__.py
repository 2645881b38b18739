"""Drawing. The nodes are plain data; only the modules under `gl` load graphics."""
