"""A module per command, with `run(options)`, perhaps `add_arguments(parser)`, and a docstring."""
