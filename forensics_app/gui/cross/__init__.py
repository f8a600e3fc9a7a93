"""Many works against many, from the window."""
