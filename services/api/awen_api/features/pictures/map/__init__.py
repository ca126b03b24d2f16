"""The map. `atlas.py` draws it; the rest loads numpy, and so is imported on first use."""
