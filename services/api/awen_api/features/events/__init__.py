"""Events: what has happened in a campaign, read from its log as one viewer may know it."""
