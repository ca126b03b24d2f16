"""Fights for a Guide to set: tuning a line-up to a party, placing it, and forecasting the scene."""
