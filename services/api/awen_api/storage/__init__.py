"""Everything that touches SQL. Other layers only pass a `Connection` back in."""

from sqlalchemy import Connection as Connection
