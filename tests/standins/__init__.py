"""Strict stand-ins for Slack and Telegram on loopback, which refuse what the platforms refuse."""
