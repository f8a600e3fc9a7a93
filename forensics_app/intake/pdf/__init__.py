"""PDF files, as a text or as the picture of one page."""
