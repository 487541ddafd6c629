"""WebSockets: from a new connection to a spectator or a player."""
