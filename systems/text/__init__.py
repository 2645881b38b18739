"""Text in any script: finding a font for each character, shaping it, and breaking it into lines.

Start at `shaping.py`. It, `fonts.py` and `system_fonts.py` load HarfBuzz, so are imported when needed.
`systems/render/glyphs.py` is how the rest of the engine asks.
"""
