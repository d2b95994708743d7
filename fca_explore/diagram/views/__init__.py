"""What each kind of diagram shows of a lattice."""
