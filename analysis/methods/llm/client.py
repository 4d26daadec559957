"""One chat completion, through the official client. It is slow to import, so passes do it late."""

import email.utils
import json
import logging
import time
from contextlib import suppress
from threading import Event
from typing import Any, NamedTuple

import httpx2
import openai

from analysis.methods.llm.endpoint import Endpoint, Settings, StoppedError
from analysis.methods.llm.prompts import Messages, tokens_in, tokens_of
from analysis.methods.llm.stores import COMPLETE, CUT_OFF, REFUSED, UNSTORABLE, Reply
from annotation.kinds import Row
from baobian.errors import InputError, UserError, gettext_noop

# Seconds before each further try.
PAUSES = (0.5, 1.0, 2.0)
PAUSES_WHEN_THROTTLED = (1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 60.0)
_LONGEST_PAUSE = 300
_SECONDS_TO_CONNECT = 5
_ENDINGS = {"stop": COMPLETE, "eos": COMPLETE, "eos_token": COMPLETE, "end_turn": COMPLETE}
_ENDINGS |= {"": COMPLETE, "content_filter": REFUSED, "sensitive": REFUSED}
# A shorter key is a placeholder, such as "none", that a reply may hold by chance.
_SHORTEST_SECRET = 12
_STATUS = gettext_noop("%(host)s replied %(status)s: %(detail)s")


class ServerError(UserError):
    """The fault is not the item's, so many in a row stop the pass."""


class _Dialect(NamedTuple):
    """What the server accepts. `format` counts down the list of response formats."""

    format: int = 0
    limit: str = "max_tokens"
    has_temperature: bool = True


class Client:
    """Threads share it, so that one's lesson about the server spares the others."""

    def __init__(self, endpoint: Endpoint, settings: Settings, schema: Row) -> None:
        self.endpoint, self.settings = endpoint, settings
        strict = {"name": "answer", "strict": True, "schema": schema}
        self._formats = [{"type": "json_schema", "json_schema": strict}, {"type": "json_object"}]
        self._dialect, self._resume_at = _Dialect(), 0.0
        self._replies, self.stopping = 0, Event()
        logging.getLogger("httpx2").setLevel(logging.WARNING)  # It logs every call.
        self._client = openai.OpenAI(
            base_url=endpoint.base_url,
            api_key="set-by-the-hook",
            max_retries=0,
            timeout=httpx2.Timeout(settings.timeout, connect=_SECONDS_TO_CONNECT),
            http_client=httpx2.Client(
                follow_redirects=False,
                # A proxy would see the key of a plain call, but only tunnels an encrypted one.
                trust_env=endpoint.url.lower().startswith("https:"),
                limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
                event_hooks={"request": [self._set_headers]},
            ),
        )

    def close(self) -> None:
        self._client.close()

    def complete(self, messages: Messages) -> Reply:
        """An InputError or a ServerError costs this item, and a StoppedError ends the pass."""
        dialect, resume_at = self._dialect, 0.0
        pauses, has_timed_out = iter(PAUSES), False
        # How many replies had come, each time that this call was throttled.
        throttled_at: list[int] = []
        while True:
            self._wait_until(resume_at)
            try:
                return self._call(messages, dialect)
            except openai.APIStatusError as error:
                failure = self._failure_of(error)
                if error.status_code == 429 and not isinstance(failure, StoppedError):
                    self._hold_back(error, throttled_at)
                    continue
                if simpler := self._simpler(dialect, error.status_code, error.response.text):
                    dialect = simpler
                    continue
                pause = next(pauses, None) if isinstance(failure, ServerError) else None
                pause = pause and min(_retry_after(error) or pause, _LONGEST_PAUSE)
            except openai.APIConnectionError as error:
                failure, pause = self._failure_to_reach(error), next(pauses, None)
                # A call that timed out may be charged, so it gets one more try only.
                if isinstance(error, openai.APITimeoutError):
                    pause, has_timed_out = None if has_timed_out else pause, True
            except ServerError as error:
                failure, pause = error, next(pauses, None)
            if pause is None:
                raise failure
            resume_at = time.monotonic() + pause

    def _set_headers(self, request: httpx2.Request) -> None:
        """The client adds keys and headers from OPENAI_* variables, meant for another host."""
        headers = {
            "Host": request.url.netloc.decode(),
            "User-Agent": "baobian",
            "Accept": "application/json",
            "Content-Type": "application/json",
            "Content-Length": str(len(request.content)),
        }
        if self.endpoint.key:
            headers["Authorization"] = f"Bearer {self.endpoint.key}"
        request.headers = httpx2.Headers(headers)

    def _wait_until(self, moment: float) -> None:
        while (left := max(moment, self._resume_at) - time.monotonic()) > 0:
            if self.stopping.wait(left):
                break
        if self.stopping.is_set():
            raise StoppedError(gettext_noop("The pass was stopped."))

    def _call(self, messages: Messages, dialect: _Dialect) -> Reply:
        limit = self.settings.reply_tokens
        body = {"model": self.endpoint.model, "messages": messages, dialect.limit: limit}
        if dialect.has_temperature:
            body["temperature"] = 0
        if dialect.format < len(self._formats):
            body["response_format"] = self._formats[dialect.format]
        content = self._client.post("/chat/completions", body=body, cast_to=bytes)
        # A reply that is cut inside a character is paid for like any other.
        received = content.decode(errors="replace")
        try:
            reply = self._reply_in(json.loads(received), messages)
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            raise ServerError(
                gettext_noop("%(host)s did not reply with a chat completion: %(detail)s"),
                host=self.endpoint.host,
                detail=self._quoted(received),
            ) from None
        if not self._replies or dialect.format > self._dialect.format:
            self._dialect = dialect
        self._replies += 1
        return reply

    def _reply_in(self, completion: Any, messages: Messages) -> Reply:
        choice, usage = completion["choices"][0], completion.get("usage") or {}
        text, refusal = choice["message"].get("content") or "", choice["message"].get("refusal")
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        text = UNSTORABLE.sub("\ufffd", refusal or text)
        return Reply(
            self.endpoint.without_key(text) if len(self.endpoint.key) >= _SHORTEST_SECRET else text,
            # Servers have many names for a reply that they broke off.
            REFUSED if refusal else _ENDINGS.get(choice.get("finish_reason") or "", CUT_OFF),
            max(int(usage.get("prompt_tokens") or tokens_of(messages)), 0),
            max(int(usage.get("completion_tokens") or tokens_in(text)), 0),
            self.settings.reply_tokens,
        )

    def _simpler(self, dialect: _Dialect, status: int, detail: str) -> _Dialect | None:
        """Servers word their refusals differently, so until one call succeeds any may mean this."""
        names_format = any(word in detail for word in ("response_format", "json_schema", "grammar"))
        if status not in (400, 422) and not (status >= 500 and names_format):
            return None
        if dialect.limit == "max_tokens" and "max_completion_tokens" in detail:
            return dialect._replace(limit="max_completion_tokens")
        if dialect.has_temperature and "temperature" in detail:
            return dialect._replace(has_temperature=False)
        if dialect.format < len(self._formats) and (names_format or not self._replies):
            return dialect._replace(format=dialect.format + 1)
        return None

    def _hold_back(self, error: openai.APIStatusError, throttled_at: list[int]) -> None:
        """The limit is the account's, so every call waits. Tries count only while none succeeds."""
        tries = throttled_at.count(self._replies)
        throttled_at.append(self._replies)
        pause = (
            _retry_after(error) or PAUSES_WHEN_THROTTLED[min(tries, len(PAUSES_WHEN_THROTTLED) - 1)]
        )
        if tries >= len(PAUSES_WHEN_THROTTLED) or pause > _LONGEST_PAUSE:
            message = gettext_noop("%(host)s takes no more calls for now. Try later: %(detail)s")
            may_be_the_item = pause <= _LONGEST_PAUSE and throttled_at[0] < self._replies
            failure = ServerError if may_be_the_item else StoppedError
            raise failure(message, **self._facts(error)) from None
        self._resume_at = max(self._resume_at, time.monotonic() + pause)

    def _failure_of(self, error: openai.APIStatusError) -> UserError:
        status, facts = error.status_code, self._facts(error)
        if status == 401:
            # Its words are left out, since some servers quote part of the key.
            return StoppedError(gettext_noop("%(host)s refused the key."), host=self.endpoint.host)
        if status < 400:
            message = gettext_noop(
                "%(host)s redirects the call, and the key is not sent on. Set the final address."
            )
            return StoppedError(message, host=self.endpoint.host)
        if status in (404, 405):
            message = gettext_noop(
                "%(host)s knows no such address or model. An address usually ends in /v1. "
                "It replied: %(detail)s"
            )
            return StoppedError(message, **facts)
        if status == 402 or error.code == "insufficient_quota":
            return StoppedError(_STATUS, **facts)
        return (ServerError if status >= 500 or status == 408 else InputError)(_STATUS, **facts)

    def _failure_to_reach(self, error: openai.APIConnectionError) -> UserError:
        host, cause = self.endpoint.host, error.__cause__
        detail = self._quoted(str(cause))
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            message = gettext_noop("Cannot connect to %(host)s: %(detail)s")
            return StoppedError(message, host=host, detail=detail)
        if isinstance(error, openai.APITimeoutError):
            message = gettext_noop("%(host)s gave no reply within %(seconds)s seconds.")
            return ServerError(message, host=host, seconds=f"{self.settings.timeout:g}")
        message = gettext_noop("The connection to %(host)s broke: %(detail)s")
        return ServerError(message, host=host, detail=detail)

    def _facts(self, error: openai.APIStatusError) -> dict[str, Any]:
        said = error.body.get("message") if isinstance(error.body, dict) else None
        detail = self._quoted(str(said or error.response.text))
        return {"host": self.endpoint.host, "status": error.status_code, "detail": detail}

    def _quoted(self, text: str) -> str:
        return " ".join(self.endpoint.without_key(text).split())


def _retry_after(error: openai.APIStatusError) -> float | None:
    """The header holds seconds or a date."""
    header = error.response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return seconds if (seconds := float(header)) > 0 else None
    with suppress(ValueError):
        return max(email.utils.parsedate_to_datetime(header).timestamp() - time.time(), 0)
    return None
