"""Checking the case, and handing it over."""
