"""The synthetic, model-labelled demo dataset and the generator that writes it."""
