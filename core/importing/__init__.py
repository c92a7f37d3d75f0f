"""Deciding who is who across imported files, and telling the organizer. Nothing here writes."""
