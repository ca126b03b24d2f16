"""Turning the generator's plots into sheets of prose."""
