"""Checks an installation, and gives the fix for each fault."""
