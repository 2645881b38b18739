"""The `tidewright` commands, a module each. Start with simulate.py.

A command has `run(options)`, declares any flags in `add_arguments(parser)`, and its docstring is its help.
flags.py and network.py hold the flags that several share.
"""
