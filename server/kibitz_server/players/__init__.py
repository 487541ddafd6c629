"""What is kept about a player, outside any room: their keys, rooms, attempts, ratings and ticket."""
