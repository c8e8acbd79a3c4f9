"""Reading files, and importing them."""
