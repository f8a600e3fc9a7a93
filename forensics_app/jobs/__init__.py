"""What a user asks of a case. The command line and the window both call these."""
