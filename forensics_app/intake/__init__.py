"""A file's bytes to a picture or a text."""
