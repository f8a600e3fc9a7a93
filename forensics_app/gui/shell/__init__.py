"""What every page knows and does: the case, the pair and the jobs. It holds no widget."""
