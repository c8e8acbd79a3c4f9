"""Which pairs are most worth judging next, and how many wrong labels remain. docs/queue.md explains the model."""
