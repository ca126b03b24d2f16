"""Jobs: kept in SQL, and passed to workers through a Redis that may forget them."""
