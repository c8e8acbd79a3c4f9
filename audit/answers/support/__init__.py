"""Whether a text bears out a claim: its words, names, figures and negations, compared without a model."""
