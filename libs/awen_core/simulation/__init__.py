"""Whole conflicts played out by the rules of play, exactly or by sampling.

`batches.py` explains the method. Only it, `trials.py` and `rounds.py` load numpy, and only once a
simulation runs.
"""
