"""Canonical names for skills, titles, degrees and organisations."""
