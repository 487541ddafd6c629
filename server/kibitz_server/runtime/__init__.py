"""What any long-running server needs, with no knowledge of rooms: time, random ids, background work and metrics."""
