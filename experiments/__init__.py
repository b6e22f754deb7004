"""Scripts that reproduce every accuracy figure in the docs."""
