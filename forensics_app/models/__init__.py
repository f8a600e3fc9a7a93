"""Everything that needs torch or transformers. Importing this package loads neither."""
