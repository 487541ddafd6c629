class CannotServe(Exception):
    """The text tells an operator why, in one line."""
