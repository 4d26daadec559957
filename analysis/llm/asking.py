"""A job's calls to the language model. Every text that the site sends goes through `Asker`."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from typing import Self, TypeVar

from django.db import transaction
from django.db.models import F

from analysis.llm.consent import allows
from analysis.llm.prompts import prompt_of, teaching_gold
from analysis.methods import llm
from analysis.models.llm import PromptVersion, StoredReply, Usage
from annotation.models import Project
from baobian.db import execute, read_json
from baobian.errors import ConflictError, gettext_noop

Tag = TypeVar("Tag")

_BATCH_SIZE, _SECONDS_FOR_A_BATCH = 200, 1
_REPLY = "SELECT reply FROM analysis_storedreply WHERE usage_id = %s AND key = %s"


class _Replies:
    """New replies wait for `save`, since a commit for each would hold up the next call."""

    def __init__(self, usage_id: int) -> None:
        self._usage_id, self._new = usage_id, dict[str, llm.Reply]()

    def get(self, key: str, /) -> llm.Reply | None:
        stored = (llm.Reply(**read_json(row)) for (row,) in execute(_REPLY, [self._usage_id, key]))
        return self._new.get(key) or next(stored, None)

    def __setitem__(self, key: str, reply: llm.Reply, /) -> None:
        self._new[key] = reply

    def save(self) -> None:
        """Commit them with their cost, whatever then becomes of the job."""
        if not (new := self._new):
            return
        cost = sum(reply.prompt_tokens + reply.reply_tokens for reply in new.values())
        rows = [StoredReply(usage_id=self._usage_id, key=k, reply=new[k]._asdict()) for k in new]
        with transaction.atomic():
            if Usage.objects.filter(pk=self._usage_id).update(
                tokens_spent=F("tokens_spent") + cost
            ):
                StoredReply.objects.bulk_create(
                    rows,
                    update_conflicts=True,
                    unique_fields=["usage", "key"],
                    update_fields=["reply"],
                )
        self._new = {}


class Asker:
    """`pulse` is called often, and raises to stop. `scope` is as for a `Pass`."""

    def __init__(
        self,
        usage: Usage,
        prompt: llm.Prompt,
        pulse: Callable[[], object],
        *,
        reply_tokens: int = llm.Settings.reply_tokens,
        scope: str | None = None,
        corpus_id: int | None = None,
    ) -> None:
        self._usage_id, self._corpus_id, self._pulse = usage.pk, corpus_id, pulse
        # The worker's own environment decides where the texts would go.
        self.endpoint = llm.Endpoint.from_environment()
        settings = llm.Settings(
            concurrency=usage.calls_at_once, budget=usage.token_budget, reply_tokens=reply_tokens
        )
        self._replies = _Replies(usage.pk)
        self._pass = llm.Pass(self.endpoint, prompt, settings, self._replies, scope=scope)

    @classmethod
    def for_project(
        cls,
        project: Project,
        version: PromptVersion,
        pulse: Callable[..., None],
        corpus_id: int | None = None,
    ) -> Self:
        """An item is asked once under a version, although new gold changes its examples."""
        prompt = prompt_of(project, version, teaching_gold(project, pulse))
        return cls(
            version.usage,
            prompt,
            pulse,
            reply_tokens=version.reply_tokens,
            scope=str(version.version),
            corpus_id=corpus_id,
        )

    def batches(
        self, items: Iterable[tuple[Tag, llm.Item]]
    ) -> Iterator[list[tuple[Tag, llm.Result]]]:
        """Each item's tag and result, in order. Those before a stop are yielded before it."""
        tags, batch = deque[Tag](), list[tuple[Tag, llm.Result]]()

        def untagged() -> Iterator[llm.Item]:
            for tag, item in items:
                tags.append(tag)
                yield item

        self._check()
        due = time.monotonic() + _SECONDS_FOR_A_BATCH
        with ExitStack() as stack:
            stack.callback(self._replies.save)
            results = stack.enter_context(closing(self._pass.results(untagged(), self._check)))
            try:
                for result in results:
                    batch.append((tags.popleft(), result))
                    if len(batch) >= _BATCH_SIZE or time.monotonic() >= due:
                        self._replies.save()
                        yield batch
                        batch, due = [], time.monotonic() + _SECONDS_FOR_A_BATCH
            except llm.StoppedError:
                self._replies.save()
                yield batch
                raise
        yield batch

    def _check(self) -> None:
        self._replies.save()
        self._pulse()
        usage = Usage.objects.filter(pk=self._usage_id).first()
        if not (usage and allows(usage, self.endpoint, self._corpus_id)):
            message = gettext_noop("The organizer has not agreed to send these texts to %(host)s.")
            raise ConflictError(message, host=self.endpoint.host)
        # Other jobs spend from the same budget.
        self._pass.spent = usage.tokens_spent
