"""Typed settings, read from flags and the environment."""

from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tzlocal
from pydantic import (
    AfterValidator,
    AliasChoices,
    BeforeValidator,
    Field,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    StringConstraints,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict, SettingsError

from config.errors import UserError, explain_invalid

PlannerName = Literal["auto", "hybrid", "state", "rules"]


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone; use a name such as America/New_York or UTC") from None
    return name


def _host_zone() -> str:
    try:
        return _known_zone(tzlocal.get_localzone_name() or "UTC")
    except (ZoneInfoNotFoundError, ValueError):
        return "UTC"


class HostAndPort(NamedTuple):
    host: str
    port: int


def _host_and_port(value: object) -> object:
    """A port alone means loopback."""
    if not isinstance(value, str | int):
        return value
    host, _, port = str(value).strip().rpartition(":")
    if not port.isdecimal() or int(port) > 65535:
        raise ValueError("write a port, such as 5514, or a host and a port, such as 0.0.0.0:5514")
    return HostAndPort(host.strip("[]") or "127.0.0.1", int(port))


def _listed(value: object) -> object:
    return [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value


ZoneName = Annotated[str, AfterValidator(_known_zone)]
Address = Annotated[HostAndPort | None, NoDecode, BeforeValidator(_host_and_port)]
ChannelIds = Annotated[
    tuple[Annotated[str, StringConstraints(pattern=r"^[CGD][A-Z0-9]+$")], ...], NoDecode, BeforeValidator(_listed)
]
UserIds = Annotated[
    tuple[Annotated[str, StringConstraints(pattern=r"^[UW][A-Z0-9]+$")], ...], NoDecode, BeforeValidator(_listed)
]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MODEMBOT_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=lambda: Path.home() / ".local" / "share" / "modembot")
    timezone: ZoneName = Field(default_factory=_host_zone)
    site_file: Path | None = None

    planner: PlannerName = "auto"
    model: str = "llama3.1:8b"
    ollama_host: str = Field(
        default="http://127.0.0.1:11434", validation_alias=AliasChoices("MODEMBOT_OLLAMA_HOST", "OLLAMA_HOST")
    )
    model_deadline: PositiveFloat = 20
    trust_model: bool = False

    workflow_timeout: PositiveFloat = 120
    state_visits: PositiveInt = 3
    state_visit_overrides: dict[str, PositiveInt] = {}

    query_timeout: PositiveInt = 30
    store_memory_mb: int = Field(default=2048, ge=256)

    slack_bot_token: SecretStr | None = Field(default=None, validation_alias="SLACK_BOT_TOKEN")
    slack_app_token: SecretStr | None = Field(default=None, validation_alias="SLACK_APP_TOKEN")
    slack_signing_secret: SecretStr | None = Field(default=None, validation_alias="SLACK_SIGNING_SECRET")
    slack_api_url: str = "https://slack.com/api/"
    slack_http_address: Address = None  # events arrive here, instead of over Socket Mode

    allowed_channels: ChannelIds = ()
    allowed_users: UserIds = ()
    admins: UserIds = ()
    allow_guests: bool = False
    allow_external: bool = False
    questions_per_minute: PositiveInt = 20
    upload_limit_mb: PositiveInt = 100

    follow: Annotated[tuple[Path, ...], NoDecode, BeforeValidator(_listed)] = ()
    syslog_address: Address = None
    feed_quiet_minutes: PositiveInt = 30

    schedules_file: Path | None = None

    health_address: Address = None
    log_format: Literal["text", "json"] = "text"
    keep_logs_days: PositiveInt | None = None
    keep_runs_days: PositiveInt | None = None


def load_settings(**flags: Any) -> Settings:
    """Flags that were given win over the environment."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        raise UserError(f"A setting is not valid. {explain_invalid(error)}.") from None
    except SettingsError as error:
        raise UserError(f"A setting is not valid: {error}. Write it as a JSON object.") from None
