"""Comparing two works."""
