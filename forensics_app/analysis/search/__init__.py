"""One work against a portfolio: a cheap screen of every work, then analysis of the best."""
