"""What the window asks before it acts. Each function opens a dialog and returns at once."""
