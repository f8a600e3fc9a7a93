"""Accuracy suites."""
