class UserError(Exception):
    """A problem that the user can fix. Its message is one sentence that names the cause."""
