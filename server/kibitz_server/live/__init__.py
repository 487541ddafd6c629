"""Rooms that this process has open: it follows their journals and tells their viewers."""
