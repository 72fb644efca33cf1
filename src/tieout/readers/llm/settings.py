"""Which model to ask. Only TIEOUT_ variables count, from the environment or else from ./.env."""

import io
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from tieout.core.errors import Unreadable, UsageError
from tieout.core.words import listed
from tieout.intake.text import decode

HOSTED = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
_PROVIDERS = (*HOSTED, "openai-compatible")
# Such a server may refuse a cap that does not fit in its context.
_SELF_HOSTED_TOKENS = 2048
_CAPS = range(10**9 + 1)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_WHERE = "in the environment, or in a file named .env in the current folder"


@dataclass(frozen=True)
class Settings:
    """Which model to ask, where, and within what limits."""

    provider: str
    model: str
    base_url: str
    api_key: str = field(default="", repr=False)
    proxy: str = field(default="", repr=False)
    max_calls_per_day: int = 1000
    workers: int = 4
    timeout: int = 120
    max_tokens: int = 16_000
    """The most that one reply may use, thinking included."""

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc

    @property
    def is_exposed(self) -> bool:
        """Whether text would cross a network unencrypted."""
        return urlsplit(self.base_url).scheme == "http" and not _is_loopback(self.base_url)


def load_settings() -> Settings:
    from_file, from_environment = _ours(_read_dotenv(Path(".env"))), _ours(os.environ)
    values = from_file | from_environment
    provider = values.get("PROVIDER", "").lower()
    _require_all(provider, values)
    max_tokens = Settings.max_tokens if provider in HOSTED else _SELF_HOSTED_TOKENS
    settings = Settings(
        provider=provider,
        model=values["MODEL"],
        base_url=_base_url(provider, values.get("BASE_URL") or HOSTED[provider]),
        api_key=_api_key(values.get("API_KEY", "")),
        proxy=_proxy(values.get("PROXY", "")),
        max_calls_per_day=_number(values, "MAX_CALLS_PER_DAY", Settings.max_calls_per_day, _CAPS),
        workers=_number(values, "WORKERS", Settings.workers, range(1, 65)),
        timeout=_number(values, "TIMEOUT", Settings.timeout, range(1, 3601)),
        max_tokens=_number(values, "MAX_TOKENS", max_tokens, range(64, 1_000_001)),
    )
    _refuse_rerouting(from_file, from_environment)
    return settings


def _read_dotenv(path: Path) -> Mapping[str, str | None]:
    from dotenv import dotenv_values

    if not path.is_file():
        return {}
    try:
        # PowerShell writes UTF-16, and Notepad may add a byte order mark.
        text = decode(str(path), path.read_bytes())
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from error
    except Unreadable as error:
        raise UsageError(str(error)) from error
    return dotenv_values(stream=io.StringIO(text), interpolate=False)


def _ours(variables: Mapping[str, str | None]) -> dict[str, str]:
    return {
        name.removeprefix("TIEOUT_"): value.strip()
        for name, value in variables.items()
        if name.startswith("TIEOUT_") and value and value.strip()
    }


def _require_all(provider: str, values: Mapping[str, str]) -> None:
    if provider and provider not in _PROVIDERS:
        raise UsageError(
            f"TIEOUT_PROVIDER must be {listed(_PROVIDERS, 'or')}. "
            "Ollama, llama.cpp and vLLM are openai-compatible."
        )
    needed = ["PROVIDER", "MODEL"]
    if provider and "BASE_URL" not in values:
        needed.append("API_KEY" if provider in HOSTED else "BASE_URL")
    if missing := [f"TIEOUT_{name}" for name in needed if name not in values]:
        raise UsageError(f"The LLM reader needs {listed(missing)}, set {_WHERE}.")


def _refuse_rerouting(from_file: Mapping[str, str], from_environment: Mapping[str, str]) -> None:
    """Refuses a .env that would send the environment's key elsewhere. It may be someone else's."""
    if "API_KEY" not in from_environment:
        return
    for name in ("BASE_URL", "PROXY"):
        if name in from_file and name not in from_environment and not _is_loopback(from_file[name]):
            raise UsageError(
                f"TIEOUT_{name} is in .env but TIEOUT_API_KEY is in the environment, so a file "
                "would decide where your key goes. Set both in the same place."
            )


def _base_url(provider: str, url: str) -> str:
    if not _is_web_address(url) or any(mark in url for mark in "@?#"):
        raise UsageError(
            "TIEOUT_BASE_URL must start with http:// or https:// and hold no password or query, "
            "as in http://localhost:11434/v1."
        )
    url = url.rstrip("/").removesuffix("/chat/completions").removesuffix("/messages")
    if provider == "anthropic":
        return url.removesuffix("/v1")
    return url if urlsplit(url).path else f"{url}/v1"


def _proxy(url: str) -> str:
    if url and not _is_web_address(url):
        raise UsageError("TIEOUT_PROXY must be an address such as http://proxy.example:8080.")
    return url


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_host and parts.scheme in ("http", "https") and _is_one_word(url)


def _is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in _LOOPBACK


def _api_key(key: str) -> str:
    if not _is_one_word(key):
        raise UsageError("TIEOUT_API_KEY holds a space or an unusual character. Copy it again.")
    return key


def _is_one_word(text: str) -> bool:
    return text.isascii() and text.isprintable() and " " not in text


def _number(values: Mapping[str, str], name: str, default: int, allowed: range) -> int:
    text = values.get(name, str(default)).replace(",", "")
    if not text.isdecimal() or int(text) not in allowed:
        raise UsageError(
            f"TIEOUT_{name} must be a whole number from {allowed[0]} to {allowed[-1]:,}."
        )
    return int(text)
