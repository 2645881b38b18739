"""The files that `tidewright new` copies."""
