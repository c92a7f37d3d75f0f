"""Telegram, by polling."""
