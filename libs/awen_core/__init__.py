"""The rules of Awen as pure functions: no storage, no clock and no global randomness."""
