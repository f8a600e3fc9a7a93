"""Accuracy suites for the alignment of texts."""
