"""Art, sound and fonts, with the scripts that make them."""

from pathlib import Path

ROOT = Path(__file__).parent
