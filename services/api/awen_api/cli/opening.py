"""Opening the settings, the data folder and the database, with one clear line for each fault."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from awen_api.base.callers import ADMIN, Caller
from awen_api.base.private_files import PRIVATE, make_private
from awen_api.base.rate_limit import RateLimit
from awen_api.base.settings import Settings
from awen_api.context import RequestContext
from awen_api.service import Service
from awen_api.storage.database import Database
from awen_core.campaign.viewers import GUIDE
from awen_core.refusals import Conflict, InvalidInput
from awen_core.validation import describe_error
from awen_core.values import Identifier


def read_settings(data_dir: Path | None) -> Settings:
    try:
        return Settings(data_dir=data_dir) if data_dir else Settings()
    except ValidationError as error:
        first = error.errors()[0]
        name = f"AWEN_{first['loc'][0]}".upper()
        raise InvalidInput(describe_error({"loc": [name], "msg": first["msg"]})) from None


@contextmanager
def lock_data_folder(settings: Settings) -> Iterator[None]:
    """Keep other servers out of the data folder. The lock ends with the process."""
    with ExitStack() as stack:
        with _explain_folder_errors(settings):
            try:
                file = settings.data_folder() / "serve.lock"
                stack.enter_context(FileLock(file, timeout=0, mode=PRIVATE))
                make_private(file)
            except Timeout:
                raise Conflict(
                    f"Another `awen serve` is using {settings.data_dir}. "
                    "Stop it, or choose another --data-dir."
                ) from None
        yield


@contextmanager
def open_service(settings: Settings) -> Iterator[Service]:
    with ExitStack() as stack:
        with _explain_folder_errors(settings):
            database = Database.open(settings.database())
            stack.callback(database.close)
            admin_key = settings.admin_secret()
        yield Service(
            database,
            admin_key,
            rate_limit=RateLimit(settings.rate_limit),
            public_url=str(settings.public_url) if settings.public_url else None,
            webhooks=settings.webhooks(),
        )


@contextmanager
def operator_context(
    data_dir: Path | None, campaign: str | None = None, *, create: bool = False
) -> Iterator[RequestContext]:
    """A request context with no token needed: the admin's, or that of one campaign's Guide."""
    settings = read_settings(data_dir)
    if not (create or settings.database_url or settings.sqlite_file.exists()):
        raise InvalidInput(f"There is no database in {settings.data_dir}. Check --data-dir.")
    guide = Caller(ADMIN.id, ADMIN.name, Identifier(campaign), GUIDE) if campaign else None
    with (
        open_service(settings) as service,
        RequestContext(service, f"Bearer {service.admin_key}", caller=guide) as context,
    ):
        yield context


@contextmanager
def _explain_folder_errors(settings: Settings) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = error.filename or settings.data_dir
        raise InvalidInput(
            f"Cannot use {where}: {error.strerror}. Choose another --data-dir."
        ) from None
