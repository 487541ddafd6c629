"""The browser client, in `static`. It has no Python API."""
