"""Marking what to compare."""
