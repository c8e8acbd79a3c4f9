"""Working out what files would change in a dataset, before anything is written."""
