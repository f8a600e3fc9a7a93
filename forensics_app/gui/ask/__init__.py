"""Testing the analyst's own descriptions."""
