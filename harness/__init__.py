"""What tests and benchmarks both use: a client, real processes and the icepool baseline."""
