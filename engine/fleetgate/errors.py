"""The one error that callers see."""


class CannotCheck(Exception):
    """No verdict is possible. The message names the cause and, where there is one, the remedy."""
