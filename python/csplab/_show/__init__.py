"""Words, text boards and pictures."""
