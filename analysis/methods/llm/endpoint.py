"""Where the texts go, and the limits on the calls."""

import os
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from analysis.methods.parameters import parameter
from baobian.errors import InputError, UserError, gettext_noop


class StoppedError(UserError):
    """The pass cannot go on. The replies so far are stored, so repeating it resumes it."""


@dataclass(frozen=True)
class Endpoint:
    """`url` ends before `/chat/completions`. A local server may need no key."""

    url: str
    model: str
    key: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        # Neither message quotes the value, which may hold a secret.
        if not _is_plain_address(self.url):
            raise InputError(
                gettext_noop(
                    "The language model’s address must be like https://example.org/v1, with no "
                    "password or query."
                )
            )
        if not (self.key.isascii() and self.key.isprintable()) or " " in self.key:
            raise InputError(
                gettext_noop("The language model’s key may hold only ASCII, with no spaces.")
            )
        if not self.model.strip():
            raise InputError(gettext_noop("Give the language model’s name."))

    @classmethod
    def from_environment(cls) -> Self:
        url, model, key = (
            os.environ.get(f"BAOBIAN_LLM_{name}", "").strip() for name in ("URL", "MODEL", "KEY")
        )
        if not (url and model):
            raise InputError(
                gettext_noop(
                    "The method “llm” needs BAOBIAN_LLM_URL and BAOBIAN_LLM_MODEL, and "
                    "BAOBIAN_LLM_KEY if the server asks for a key."
                )
            )
        return cls(url, model, key)

    @property
    def base_url(self) -> str:
        """Providers' manuals often give the whole address of the call."""
        return self.url.rstrip("/").removesuffix("/chat/completions")

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    def without_key(self, text: str) -> str:
        return text.replace(self.key, "***") if self.key else text


@dataclass(frozen=True)
class Settings:
    examples: int = parameter(8, gettext_noop("Examples for each item"), least=0, most=50)
    concurrency: int = parameter(16, gettext_noop("Calls at once"), least=1, most=64)
    budget: int = parameter(20_000_000, gettext_noop("Token budget"), least=1, most=10**12)
    reply_tokens: int = parameter(
        2048, gettext_noop("Tokens for each reply"), least=1, most=100_000
    )
    timeout: float = parameter(
        120.0, gettext_noop("Seconds to wait for a reply"), least=0.1, most=3600
    )
    ask_again: bool = parameter(False, gettext_noop("Ask again where a stored reply is unusable"))


def _is_plain_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool((parts.hostname or "").encode("idna")) and parts.port != 0
    except ValueError:
        return False
    is_plain = url.isprintable() and not set(url) & set("@?# \\")
    return has_host and is_plain and parts.scheme in ("http", "https")
