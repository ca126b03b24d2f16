"""The commands of a staged exchange. `one_step.py` sends them all at once."""
