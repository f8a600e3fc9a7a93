"""What may be said of two works: phrases, their checks, and the ladder that cites them."""
