"""Exports, and patching the user's own fixture."""
