"""Grading in the browser and by file, the blind sample, and the history of it all."""
