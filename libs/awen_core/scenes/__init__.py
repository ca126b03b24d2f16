"""Where and when play is happening: who is present, the conditions, and the passing of time."""
