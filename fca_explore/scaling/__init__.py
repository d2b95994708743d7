"""Conceptual scaling: columns, cuts and scales."""
