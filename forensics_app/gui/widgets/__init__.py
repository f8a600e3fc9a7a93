"""Parts that the views are built from. They know nothing of a case."""
