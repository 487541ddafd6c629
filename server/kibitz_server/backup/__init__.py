"""Copies a store to a file and back."""
