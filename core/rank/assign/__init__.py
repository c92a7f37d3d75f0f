"""Pairs a whole room at once, so that every suggestion is mutual and nobody is swamped or left out."""
