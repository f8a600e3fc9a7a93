"""Aligning two texts: the same words, close paraphrase, and the same events in order."""
