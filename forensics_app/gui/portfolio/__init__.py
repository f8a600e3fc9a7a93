"""Searching a portfolio from the window."""
