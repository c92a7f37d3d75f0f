"""Introductions need both sides. A refusal is silent and final, and handles pass only after a yes."""
