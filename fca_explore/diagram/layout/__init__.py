"""Where the nodes go."""
