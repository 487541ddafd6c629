"""A room as a state machine: entries in, changes out. Nothing here has a socket, a store or a clock."""
