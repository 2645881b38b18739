"""The scripts that make every image and sound. `python -m tidewright.assets.make` runs them."""
