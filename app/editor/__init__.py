"""`tidewright edit`. Start with editor.py, which holds what the docks share, and application.py.

The text of a file is the truth. An edit changes the text, and the stage of nodes follows it.
"""
