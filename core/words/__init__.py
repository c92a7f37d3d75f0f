"""Turning titles, abstracts and interests into terms."""
