"""Runs the server as a process of its own. Only here is anything process-wide changed."""
