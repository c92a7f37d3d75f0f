"""How the database lets its callers down. Neither is a `KithError`, so no handler shows one to a user."""


class Unavailable(Exception):
    """The database is down, locked, full or damaged. The message is one line, for the host."""


class Locked(Unavailable):
    """Something else held a lock for longer than Kith waits."""


class Conflict(Unavailable):
    """The transaction lost a race with another and was rolled back. Running it again is safe."""
