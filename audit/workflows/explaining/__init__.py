"""Why tests fail, who changed that, and what is left to do."""
