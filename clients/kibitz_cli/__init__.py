"""The `kibitz` command. It has no Python API."""
