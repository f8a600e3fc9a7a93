"""The command line: a module for each command, or for a family of small ones."""
