"""What Regrade knows about labels, runs and metrics. Only `workflows` touches the store."""
