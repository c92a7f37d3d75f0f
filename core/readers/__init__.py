"""One module a format. A reader turns bytes into records and never writes."""
