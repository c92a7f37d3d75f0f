"""The host's settings: environment variables over an optional TOML file."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_config_path, user_data_path
from pydantic import Field, HttpUrl, PositiveInt, SecretStr
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    TomlConfigSettingsSource,
)


def settings_file() -> Path:
    return Path(os.environ.get("KITH_SETTINGS") or user_config_path("kith") / "kith.toml")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="KITH_",
        env_ignore_empty=True,
        frozen=True,
        populate_by_name=True,
        hide_input_in_errors=True,
    )

    database_url: str = Field(
        default_factory=lambda: f"sqlite:///{user_data_path('kith') / 'kith.db'}",
        repr=False,  # it may hold a password
    )
    cache_folder: Path = Field(default_factory=lambda: user_cache_path("kith"))
    organizers: tuple[str, ...] = ()  # "slack:U012ABC" or "telegram:12345", in every community they are in

    slack_bot_token: SecretStr | None = Field(default=None, validation_alias="SLACK_BOT_TOKEN")
    slack_app_token: SecretStr | None = Field(default=None, validation_alias="SLACK_APP_TOKEN")
    telegram_bot_token: SecretStr | None = Field(default=None, validation_alias="TELEGRAM_BOT_TOKEN")
    # For `kith serve --http`.
    slack_signing_secret: SecretStr | None = Field(default=None, validation_alias="SLACK_SIGNING_SECRET")
    telegram_webhook_secret: SecretStr | None = Field(
        default=None, validation_alias="TELEGRAM_WEBHOOK_SECRET"
    )
    public_url: HttpUrl | None = None  # where the platforms reach the proxy in front of Kith

    slack_api_url: str = "https://slack.com/api/"
    telegram_api_url: str = "https://api.telegram.org"
    onet_url: str = "https://www.onetcenter.org/dl_files/database/db_30_1_text.zip"
    openalex_url: str = "https://api.openalex.org"
    openalex_key: SecretStr | None = None

    max_message_length: PositiveInt = 20_000  # room for a pasted CV
    max_upload_bytes: PositiveInt = 20_000_000  # Telegram gives a bot no larger file
    max_messages_a_minute: PositiveInt = 60
    slack_letters_a_minute: PositiveInt = 150
    telegram_letters_a_minute: PositiveInt = 1200

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, TomlConfigSettingsSource(settings_cls, settings_file())
