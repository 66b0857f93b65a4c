"""The one kind of error that is written for the user."""


class Refusal(ValueError):
    """Bad input, or input past a limit. Any other error is a fault of ours."""
