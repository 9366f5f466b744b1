"""Typed settings, read from flags and the environment."""

from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tzlocal
from pydantic import AfterValidator, AliasChoices, Field, PositiveFloat, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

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


ZoneName = Annotated[str, AfterValidator(_known_zone)]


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
    slack_api_url: str = "https://slack.com/api/"


def load_settings(**flags: Any) -> Settings:
    """Flags that were given win over the environment."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        raise UserError(f"A setting is not valid. {explain_invalid(error)}.") from None
    except SettingsError as error:
        raise UserError(f"A setting is not valid: {error}. Write it as a JSON object.") from None
