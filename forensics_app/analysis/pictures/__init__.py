"""Containment between pictures: locate the shared part, then compare it."""
