"""Where rooms are kept: one interface, `Store`, over a backend for each kind of database."""
