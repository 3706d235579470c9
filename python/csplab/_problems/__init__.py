"""The ready-made problems."""
