class LoggedElsewhere(Exception):
    """Ends a piece of background work quietly, because its cause is logged once where it happens."""
