"""What Kith knows and how it ranks: no chat, no pictures."""
