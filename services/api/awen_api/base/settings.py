"""The service's settings, read from `AWEN_*` environment variables."""

import secrets
from pathlib import Path
from typing import Annotated, Literal

from filelock import FileLock
from pydantic import BeforeValidator, HttpUrl, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from awen_api.base.documents import read_text
from awen_api.base.private_files import PRIVATE, make_private
from awen_api.base.rate_limit import DEFAULT_RATE, parse_rate
from awen_api.base.webhook_settings import WebhookSettings, parse_networks


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="AWEN_", env_ignore_empty=True)

    data_dir: Path = Path("awen-data")
    database_url: SecretStr | None = None
    redis_url: SecretStr | None = None
    admin_key: SecretStr | None = None
    public_url: HttpUrl | None = None
    rate_limit: str = DEFAULT_RATE
    webhook_allow: str = ""
    webhook_key: SecretStr | None = None
    log_level: Annotated[Literal["info", "warning", "error"], BeforeValidator(str.lower)] = "info"

    @field_validator("rate_limit")
    @classmethod
    def _check_rate(cls, rate: str) -> str:
        parse_rate(rate)
        return rate

    @field_validator("webhook_allow")
    @classmethod
    def _check_networks(cls, networks: str) -> str:
        parse_networks(networks)
        return networks

    def webhooks(self) -> WebhookSettings:
        key = self.webhook_key.get_secret_value().strip() if self.webhook_key else None
        return WebhookSettings(parse_networks(self.webhook_allow), key)

    def data_folder(self) -> Path:
        """The data folder, closed to other users if it has to be made."""
        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.data_dir

    def database(self) -> str | Path:
        """The database's URL, or else a SQLite file in the data folder."""
        if self.database_url:
            return self.database_url.get_secret_value()
        self.data_folder()
        return self.sqlite_file

    @property
    def sqlite_file(self) -> Path:
        return self.data_dir.resolve() / "awen.sqlite"

    def admin_secret(self) -> str:
        """The admin key: the one that is set, or else one generated into the data folder."""
        if self.admin_key:
            return self.admin_key.get_secret_value().strip()
        file = self.data_folder() / "admin-key"
        make_private(file)
        if _is_blank(file):
            with FileLock(file.with_suffix(".lock"), mode=PRIVATE):
                if _is_blank(file):  # Another first start may have got here sooner.
                    file.touch(PRIVATE)
                    file.write_text(f"awen_admin_{secrets.token_urlsafe(32)}\n")
        return read_text(file).strip()


def _is_blank(file: Path) -> bool:
    return not (file.exists() and file.read_bytes().strip())
