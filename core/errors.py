"""Problems that a user can fix."""


class KithError(Exception):
    """An expected problem. Its message names the cause and the next step, and is shown as it is."""
