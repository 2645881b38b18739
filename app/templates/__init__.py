"""The games that `tidewright new` copies, a folder each."""
