"""The one error that is shown as a line, not as a traceback."""


class UserError(Exception):
    """Something the user can mend. The message is one line that names the cause."""
