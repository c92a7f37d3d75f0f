"""The terminal, Slack and Telegram."""
