"""Makes the folder a package for the type checker. It is not copied."""
