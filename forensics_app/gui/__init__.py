"""The desktop window: a package for each page, over the `widgets` and `shell` that they share."""
