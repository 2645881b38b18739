"""The games that ship with Tidewright. They use only the public API."""
