class UserError(Exception):
    """A problem that the user can fix. Its message is one sentence that names the cause."""

    @property
    def message(self) -> str:
        """To store, or to put inside another message: `str()` would word it for one reader only."""
        return self.args[0]
