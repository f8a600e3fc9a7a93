"""Containment between pictures, measured on seeded cases with a known answer."""
