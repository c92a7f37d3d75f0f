"""Broadcasts, as the chat and the command line share them."""
