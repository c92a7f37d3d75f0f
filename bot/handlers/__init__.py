"""One module a subject. A handler takes a turn and a command, and gives a reply."""
