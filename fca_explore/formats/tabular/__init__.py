"""From a grid of text cells to a typed table, or to lists of items."""
