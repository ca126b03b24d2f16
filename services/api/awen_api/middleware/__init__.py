"""What every HTTP request passes on its way in: who it is, its limits, and the cache."""
