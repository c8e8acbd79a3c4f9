"""The queue, kept current with the log."""
