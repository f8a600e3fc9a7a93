"""Starting or opening a case."""
