"""An Awen character: the record sheet and what is written on it."""
