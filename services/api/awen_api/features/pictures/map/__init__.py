"""The map. `drawing.py` draws it; the rest loads numpy, and so is imported on first use."""
