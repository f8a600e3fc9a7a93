"""Adding and describing the case's works."""
