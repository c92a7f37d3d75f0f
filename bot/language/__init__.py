"""From what people type to commands; `parse.parse` is the way in."""
