"""Reading the text of chunks and queries."""
