"""Ask about many items side by side, under a budget, and store each reply as it comes."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import count, takewhile
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, NamedTuple

from analysis.methods.llm.endpoint import Endpoint, Settings, StoppedError
from analysis.methods.llm.examples import Item
from analysis.methods.llm.prompts import Messages, Prompt, tokens_of
from analysis.methods.llm.reading import read_reply
from analysis.methods.llm.shapes import as_json
from analysis.methods.llm.stores import CUT_OFF, Reply, Store
from annotation.kinds.answers import Answer
from baobian.errors import InputError, UserError, gettext_noop

if TYPE_CHECKING:
    from analysis.methods.llm.client import Client

MAX_FAILURES_IN_A_ROW = 8
# How far calls may run ahead of an item whose reply is slow.
_MAX_WAITING = 5000
_SECONDS_BETWEEN_PULSES = 0.5
# The first call goes alone for so long, to learn what the server accepts.
_HEAD_START = 2.0
# Calls under way are paid for, so a pass that is cancelled waits a little to store them.
_SECONDS_TO_FINISH = 5.0


class BudgetError(StoppedError):
    """The next call could exceed the token budget."""


class Result(NamedTuple):
    """It has an answer or an error. It has no reply if the call itself failed."""

    answer: Answer | None
    error: UserError | None = None
    reply: Reply | None = None
    # What this pass paid for it: nothing, if the reply was stored.
    tokens: int = 0


@dataclass
class _Slot:
    item: Item
    result: Result | None = None


class _Call(NamedTuple):
    # Items that are alike share a call.
    slots: list[_Slot]
    most_tokens: int
    # Its place among the calls and stored replies.
    number: int


class Pass:
    """`spent` counts tokens, `calls` the replies paid for and `reused` those that were not.

    With a `scope`, a reply that was stored under that scope serves whatever its examples were.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        prompt: Prompt,
        settings: Settings | None = None,
        store: Store | None = None,
        *,
        spent: int = 0,
        scope: str | None = None,
    ) -> None:
        self.endpoint, self.prompt, self.settings = endpoint, prompt, settings or Settings()
        self.store: Store = {} if store is None else store
        self.spent, self.calls, self.reused, self.scope = spent, 0, 0, scope

    def results(
        self, items: Iterable[Item], pulse: Callable[[], object] = lambda: None
    ) -> Generator[Result, None, None]:
        """One for each item, in order, until a StoppedError.

        `pulse` is called at least once a second. Raise in it, or close the generator, to cancel.
        """
        calls, waiting = _Calls(self, pulse), deque[_Slot]()

        def finished() -> Generator[Result, None, None]:
            while waiting and (result := waiting[0].result):
                waiting.popleft()
                yield result

        try:
            for item in items:
                waiting.append(slot := _Slot(item))
                calls.begin(slot)
                yield from finished()
                while len(waiting) >= _MAX_WAITING and not calls.stopped:
                    calls.wait()
                    yield from finished()
                if calls.stopped:
                    break
            while calls.are_worth_waiting_for:
                calls.wait()
                yield from finished()
            if waiting and calls.stopped:
                raise calls.stopped
        finally:
            calls.close()


class _Calls:
    """The calls under way. Only the thread that iterates the pass changes anything here."""

    def __init__(self, owner: Pass, pulse: Callable[[], object]) -> None:
        self._pass, self._pulse, self._settings = owner, pulse, owner.settings
        self._client: Client | None = None
        self._running: dict[str, _Call] = {}
        self._ended: SimpleQueue[tuple[str, Reply | Exception]] = SimpleQueue()
        self._alone_until = self._pulse_at = 0.0
        self._number, self._lost, self._has_worked = 0, set[int](), False
        self.stopped: Exception | None = None

    @property
    def are_worth_waiting_for(self) -> bool:
        """When the budget ends, the server is still well."""
        return bool(self._running) and isinstance(self.stopped, BudgetError | None)

    def begin(self, slot: _Slot) -> None:
        """Returns once the item has its result or its call, or the pass is stopped."""
        self._beat()
        messages, endpoint = self._pass.prompt.messages(slot.item), self._pass.endpoint
        asked = [scope, messages[0], messages[-1]] if (scope := self._pass.scope) else messages
        request = as_json([endpoint.base_url, endpoint.model, asked])
        key = sha256(request.encode(errors="replace")).hexdigest()
        if key in self._running:
            self._running[key].slots.append(slot)
            return
        self._number += 1
        if (reply := self._pass.store.get(key)) and (result := self._reused(slot.item, reply)):
            slot.result, self._has_worked = result, True
            self._pass.reused += 1
            return
        most = tokens_of(messages) + self._settings.reply_tokens
        while self._running and not self.stopped and not self._has_room(most):
            self.wait()
        if not (self.stopped or self._has_room(most)):
            self.stopped = BudgetError(
                gettext_noop(
                    "The next call could exceed the budget of %(budget)s tokens, of which "
                    "%(spent)s are spent. The replies so far are stored."
                ),
                budget=self._settings.budget,
                spent=self._pass.spent,
            )
        if not self.stopped:
            self._running[key] = _Call([slot], most, self._number)
            # A daemon, so that a server that hangs cannot keep the process from ending.
            Thread(target=self._ask, args=(self._connected(), key, messages), daemon=True).start()

    def wait(self) -> None:
        """For one call to end, or a moment to pass."""
        self._beat()
        with suppress(Empty):
            self._record(*self._ended.get(timeout=_SECONDS_BETWEEN_PULSES))

    def close(self) -> None:
        if self._client is None:
            return
        self._client.stopping.set()
        deadline = time.monotonic() + _SECONDS_TO_FINISH
        with suppress(Empty):
            while self._running:
                self._record(*self._ended.get(timeout=max(deadline - time.monotonic(), 0)))
        self._client.close()

    def _beat(self) -> None:
        if (now := time.monotonic()) >= self._pulse_at:
            self._pulse_at = now + _SECONDS_BETWEEN_PULSES / 2
            self._pulse()

    def _connected(self) -> "Client":
        if self._client is None:
            from analysis.methods.llm.client import Client

            self._client = Client(self._pass.endpoint, self._settings, self._pass.prompt.schema)
            self._alone_until = time.monotonic() + _HEAD_START
        return self._client

    def _has_room(self, tokens: int) -> bool:
        at_once = 1 if time.monotonic() < self._alone_until else self._settings.concurrency
        promised = self._pass.spent + sum(call.most_tokens for call in self._running.values())
        return len(self._running) < at_once and promised + tokens <= self._settings.budget

    def _ask(self, client: "Client", key: str, messages: Messages) -> None:
        try:
            self._ended.put((key, client.complete(messages)))
        except Exception as error:
            self._ended.put((key, error))

    def _record(self, key: str, outcome: Reply | Exception) -> None:
        (slots, _, number), self._alone_until = self._running.pop(key), 0.0
        if isinstance(outcome, Reply):
            self._pass.store[key] = outcome
            tokens = outcome.prompt_tokens + outcome.reply_tokens
            self._pass.spent += tokens
            self._pass.calls += 1
            self._pass.reused += len(slots) - 1
            self._has_worked = True
            for slot in slots:
                slot.result, tokens = self._read(slot.item, outcome)._replace(tokens=tokens), 0
        elif isinstance(outcome, StoppedError) or not isinstance(outcome, UserError):
            self.stopped = self.stopped or outcome
        else:
            for slot in slots:
                slot.result = Result(None, outcome)
            # A server that works may refuse many items in a row, such as long ones.
            if not (self._has_worked and isinstance(outcome, InputError)):
                self._lost.add(number)
            if self._lost_in_a_row(number) >= MAX_FAILURES_IN_A_ROW:
                self.stopped = self.stopped or StoppedError.from_json(outcome.to_json())

    def _lost_in_a_row(self, number: int) -> int:
        """In the items' order. Failures are slow, so even scattered ones end together."""
        sides = count(number, -1), count(number + 1)
        return sum(1 for side in sides for _ in takewhile(self._lost.__contains__, side))

    def _reused(self, item: Item, reply: Reply) -> Result | None:
        if reply.ending == CUT_OFF and reply.limit < self._settings.reply_tokens:
            return None
        result = self._read(item, reply)
        return None if result.error and self._settings.ask_again else result

    def _read(self, item: Item, reply: Reply) -> Result:
        try:
            return Result(read_reply(self._pass.prompt, item, reply), None, reply)
        except InputError as error:
            return Result(None, error, reply)
