"""Settings, and the files a host copies."""
