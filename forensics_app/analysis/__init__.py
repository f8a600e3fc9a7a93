"""Works in, results out. Knows no case file."""
