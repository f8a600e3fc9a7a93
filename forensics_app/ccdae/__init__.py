"""The mathematics, on arrays. No I/O and no torch."""
