"""Plates for a hearing: what each shows, and how it is drawn as a picture or a slide."""
