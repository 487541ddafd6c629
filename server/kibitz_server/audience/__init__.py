"""What the players and spectators of a room are sent: snapshots, diffs, ticks and presence."""
