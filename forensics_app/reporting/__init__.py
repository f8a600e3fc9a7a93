"""Figures, wording and the PDF, from results only."""
