"""What people do: make, join, play, watch and delete a room. It takes plain values, never a socket or a request."""
