"""PgBouncer, on loopback, in front of a test's own database."""

from sqlalchemy import make_url

from harness.processes import Process, free_port
from harness.scratch import AS_ROOT


class PgBouncer(Process):
    """In transaction mode, with few enough connections that its clients must share them."""

    def __init__(self, folder, database_url):
        target, port = make_url(database_url), free_port()
        password = f"password={target.password}" if target.password else ""
        settings = folder / "pgbouncer.ini"
        settings.write_text(f"""
            [databases]
            * = host={target.host} port={target.port or 5432} user={target.username} {password}
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = {port}
            unix_socket_dir =
            auth_type = any
            pool_mode = transaction
            default_pool_size = 3
            """)
        super().__init__(["pgbouncer", *(["--user", "nobody"] if AS_ROOT else [])], settings)
        self.url = target.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
        self.says("process up")
