"""Runs several real servers in one process, on a virtual clock, and breaks them. One seed decides everything."""
