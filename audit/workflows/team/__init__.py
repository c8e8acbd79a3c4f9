"""How people's work compares, and keeping it safe."""
