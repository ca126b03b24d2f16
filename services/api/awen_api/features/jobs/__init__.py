"""Jobs: stored in SQL and sent to workers through Redis. What Redis loses is sent again."""
