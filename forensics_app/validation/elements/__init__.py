"""Suites for the elements of pictures, their descriptions, and the distances between parts."""
