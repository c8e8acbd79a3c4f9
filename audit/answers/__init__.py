"""Checks of generated answers that need no model, and what follows from them and from people's verdicts."""
