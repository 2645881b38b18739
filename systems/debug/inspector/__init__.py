"""The live inspector that F1 opens."""
