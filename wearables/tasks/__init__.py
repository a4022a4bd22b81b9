"""Long work that writes: queued in the database, one at a time for each athlete, whole or not at all."""
