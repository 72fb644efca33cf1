"""Sets up an SDK so that a request goes where the user's settings say and nowhere else."""

import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

import httpx2

from tieout.core.errors import UsageError
from tieout.readers.llm.calls import Prompt, Reply
from tieout.readers.llm.settings import Settings

_CONNECT_SECONDS = 10


class Provider(Protocol):
    """One API through which a prompt can be sent."""

    def send(self, prompt: Prompt) -> Reply:
        """Make one request. Raises `ProviderError`."""
        ...


def open_provider(settings: Settings) -> Provider:
    # The SDKs' defaults would follow redirects and take a proxy from the environment.
    http = httpx2.Client(
        trust_env=False,
        verify=_authorities(),
        follow_redirects=False,
        proxy=settings.proxy or None,
        timeout=httpx2.Timeout(settings.timeout, connect=min(settings.timeout, _CONNECT_SECONDS)),
    )
    with _sdk_variables_hidden():
        if settings.provider == "anthropic":
            from tieout.readers.llm.anthropic_messages import AnthropicMessages

            return AnthropicMessages(settings, http)
        from tieout.readers.llm.openai_chat import OpenAiChat

        return OpenAiChat(settings, http)


def _authorities() -> ssl.SSLContext:
    """The certificate authorities: the system's, or those in SSL_CERT_FILE or SSL_CERT_DIR."""
    try:
        return httpx2.create_ssl_context(trust_env=True)
    except OSError as error:
        raise UsageError(f"SSL_CERT_FILE names no readable certificates: {error}.") from error


@contextmanager
def _sdk_variables_hidden() -> Iterator[None]:
    """Hides the SDKs' variables, which they read on import and set-up whatever their arguments."""
    names = [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]
    hidden = {name: os.environ.pop(name) for name in names}
    try:
        yield
    finally:
        os.environ.update(hidden)
