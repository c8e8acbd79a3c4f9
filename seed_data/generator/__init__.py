"""Writes the demo dataset from a fixed seed. Start reading at `build.py`."""
