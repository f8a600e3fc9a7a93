"""What a likeness is set against: prior art, controls, and other seeds and prompts."""
