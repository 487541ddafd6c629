"""Draws rooms in a terminal, and turns keys into moves."""
