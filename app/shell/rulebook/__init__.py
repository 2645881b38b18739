"""Shows the Markdown rulebook of a game.

`parser.py` reads it into chapters, `chapter_view.py` lays one out, and `page.py` turns the pages.
"""
