"""What the API and its workers say to each other through Redis."""
