class LoadError(Exception):
    """The run cannot start or go on, for the reason in this one line."""
