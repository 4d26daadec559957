"""Import documents. The `choices` are the fields of `formats.Options` and of `Filters`."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import orjson
from django.core.exceptions import PermissionDenied
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import get_language, gettext

from baobian.accounts.access import require_organizer
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User
from baobian.uploads import store_upload
from corpus import access
from corpus.formats import Source, check_source
from corpus.formats.limits import nesting_error
from corpus.formats.source import pack
from corpus.imports import fetching
from corpus.imports import preview as previewing
from corpus.imports.filters import read_choices
from corpus.imports.repeats import Repeats
from corpus.models import Corpus
from corpus.models.imports import Import

IMPORT_JOB = "import"
ADD_JOB = "add-documents"

Files = File | Sequence[File]


def import_corpus(
    actor: User,
    *,
    file: Files,
    name: str = "",
    split: str = "auto",
    credit: str = "",
    **choices: Any,
) -> Corpus:
    """Queue the import. When its job ends, the corpus is ready or deleted."""
    require_organizer(actor)
    parameters = _store(file, choices)
    with transaction.atomic():
        return _create(actor, parameters, name, split, credit).corpus


def add_documents(actor: User, corpus_id: int, *, file: Files, **choices: Any) -> Import:
    """Queue an addition. The corpus gains all its new documents, or none."""
    _refuse_archived(access.ready_corpus_for(actor, corpus_id))
    parameters = _store(file, choices)
    with transaction.atomic():
        return _add(actor, corpus_id, parameters)


def push_documents(
    actor: User, corpus_id: int, *, documents: Sequence[object], **choices: Any
) -> Import:
    """Each document is a row, or just its text. Errors name its number as the line."""
    _refuse_archived(access.ready_corpus_for(actor, corpus_id))
    rows = ({"text": row} if isinstance(row, str) else row for row in documents)
    try:
        lines = b"[" + b",\n".join(map(orjson.dumps, rows)) + b"]"
    except orjson.JSONEncodeError:
        raise nesting_error(None) from None
    parameters = _store(ContentFile(lines, "documents.json"), {**choices, "encoding": "utf-8"})
    with transaction.atomic():
        return _add(actor, corpus_id, parameters, origin=Import.PUSH)


def pull_documents(
    actor: User,
    address: str,
    *,
    corpus: int | None = None,
    name: str = "",
    split: str = "auto",
    credit: str = "",
    seconds: float = fetching.SECONDS,
    **choices: Any,
) -> Import:
    """Without `corpus`, add to the one that this address started, or start one.

    Only for admins, because the server can reach addresses that its users cannot.
    """
    if not actor.is_superuser:
        raise PermissionDenied
    if corpus is not None:
        _refuse_archived(access.ready_corpus_for(actor, corpus))
    digest = fetching.digest_of(address)
    started = access.corpora_of(actor).filter(job__intake__address_digest=digest)
    last = _last_pull(corpus or started.values_list("pk", flat=True).first(), digest, choices)
    source, validators = fetching.fetch(address, seconds, known=last.validators if last else {})
    if source:
        upload = ContentFile(source.data, source.name)
        parameters = _store(upload, choices) | {"encoding": source.encoding}
    else:
        parameters = {"unchanged": True, "file_name": "", "choices": choices}
        corpus = last.corpus_id if last else corpus
    shown = fetching.public_form(address)[:255]
    details = {
        "origin": Import.PULL,
        "source": shown,
        "address_digest": digest,
        "validators": validators,
    }
    with transaction.atomic():
        # Two first pulls must not start a corpus each.
        list(
            User.objects.filter(is_superuser=True).order_by("pk").select_for_update(no_key=True)[:1]
        )
        if corpus := corpus or started.values_list("pk", flat=True).first():
            return _add(actor, corpus, parameters, **details)
        return _create(
            actor, parameters, name or shown.partition("//")[2], split, credit, **details
        )


def preview(
    actor: User, *, file: Files, split: str = "auto", corpus: int | None = None, **choices: Any
) -> previewing.PreviewResult:
    """Of a new corpus, or of an addition to `corpus`. Stores nothing."""
    require_organizer(actor)
    addition = None
    if corpus is not None:
        to = access.ready_corpus_for(actor, corpus)
        split, addition = to.split, previewing.Addition(to.imports.count() + 1, Repeats(to).reasons)
    upload = _single_file(file)
    source = Source(PurePath(upload.name or "").name, upload.read())
    return previewing.preview(source, split, *read_choices(choices), addition, gettext)


def imports_of(corpus: Corpus) -> QuerySet[Import]:
    return corpus.imports.select_related("job__owner").order_by("-pk")


def import_for(actor: User, corpus_id: int, import_id: int) -> Import:
    return get_object_or_404(imports_of(access.corpus_for(actor, corpus_id)), pk=import_id)


def _last_pull(corpus_id: int | None, digest: str, choices: dict[str, Any]) -> Import | None:
    """Unless it failed or had other options, in which case the same file must be read again."""
    pulls = Import.objects.filter(corpus=corpus_id, address_digest=digest).select_related("job")
    last = pulls.order_by("pk").last()
    if last and last.job.state == Job.State.DONE and last.job.parameters["choices"] == choices:
        return last
    return None


def _single_file(file: Files) -> File:
    """Several files are packed into one zip."""
    files = [file] if isinstance(file, File) else file
    if not files:
        raise InputError(gettext_noop("Choose a file."))
    one, names = files[0], [PurePath(each.name or "").name for each in files]
    if len(files) > 1:
        packed = pack(zip(names, files, strict=True))
        one = ContentFile(packed, f"{PurePath(names[0]).stem} +{len(files) - 1}.zip")
    check_source(PurePath(one.name or "").name, one.size)
    return one


def _store(file: Files, choices: dict[str, Any]) -> dict[str, Any]:
    read_choices(choices)
    upload = _single_file(file)
    file_name = PurePath(upload.name or "").name.encode(errors="replace").decode()
    return {
        "upload": store_upload(upload),
        "file_name": file_name[-255:],
        "choices": choices,
        "language": get_language(),
    }


def _create(
    actor: User, parameters: dict[str, Any], name: str, split: str, credit: str, **details: Any
) -> Import:
    settings = {"name": name, "split": split, "credit": credit}
    name = (name or PurePath(parameters["file_name"]).stem)[:200]
    job = start_job(actor, IMPORT_JOB, name, settings=settings, **parameters)
    corpus = Corpus.objects.create(name=name, credit=credit, owner=actor, split=split, job=job)
    return corpus.imports.create(job=job, **_with_defaults(details, parameters))


def _add(actor: User, corpus_id: int, parameters: dict[str, Any], **details: Any) -> Import:
    """The caller is in a transaction. The lock makes imports commit in the order of their keys."""
    list(Corpus.objects.filter(pk=corpus_id).select_for_update(no_key=True).values_list("pk"))
    corpus = access.corpus_for(actor, corpus_id)
    job = start_job(actor, ADD_JOB, corpus.name, **parameters)
    import_ = corpus.imports.create(job=job, **_with_defaults(details, parameters))
    if import_.origin == Import.FILE:
        message = gettext_noop("Added “%(file)s” to the corpus “%(corpus)s”")
        record(actor, message, file=import_.source, corpus=corpus.name)
    return import_


def _with_defaults(details: dict[str, Any], parameters: dict[str, Any]) -> dict[str, Any]:
    return {"origin": Import.FILE, "source": parameters["file_name"], **details}


def _refuse_archived(corpus: Corpus) -> None:
    if corpus.is_archived:
        raise ConflictError(gettext_noop("The corpus is archived. Restore it to add documents."))
