"""`kibitz serve --reload`: a supervisor that watches files, and one server process after another."""
