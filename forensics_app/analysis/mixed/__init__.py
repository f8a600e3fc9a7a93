"""A picture against a text."""
