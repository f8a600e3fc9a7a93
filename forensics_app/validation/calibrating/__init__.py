"""Sets a description model's bars on cases with known answers, and checks them on others."""
