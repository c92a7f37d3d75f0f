"""Pictures, drawn from labels and numbers."""
