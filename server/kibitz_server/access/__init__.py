"""What a client may do: who it is, how often it may ask, and whether what it sent is well formed."""
