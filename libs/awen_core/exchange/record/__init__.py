"""What is written down about an exchange, and what follows from it for each side."""
