"""Injuries: traits that are called against their bearer (section 7)."""
