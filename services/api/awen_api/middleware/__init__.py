"""What every HTTP request passes on its way in: who it is, its rate and size, and the cache."""
