"""Send requests that leave no trace, and gather the errors that they cause."""

import logging
import reprlib
import traceback
from collections import Counter
from contextlib import contextmanager
from copy import deepcopy

from django.db import transaction
from django.test import Client

from analysis.demo.simulation import finish_jobs
from baobian.models import Job

_BRIEF = reprlib.Repr()
_BRIEF.maxstring, _BRIEF.maxdict, _BRIEF.maxlist = 70, 20, 2


class Faults(logging.Handler):
    """The first case of each error that a request or a job logs."""

    def __init__(self):
        super().__init__(logging.ERROR)
        self.found, self.case, self.statuses = {}, "", Counter()

    def emit(self, record):
        if record.exc_info and not record.name.startswith("django.security"):
            frames = traceback.extract_tb(record.exc_info[2])
            ours = [f"{f.filename}:{f.lineno}" for f in frames if "site-packages" not in f.filename]
            fault = f"{record.exc_info[0].__name__} at {ours[-1]}"
            self.found.setdefault(fault, f"{_BRIEF.repr(self.case)}: {record.exc_info[1]!a:.200}")

    def count(self, reply):
        self.statuses[reply.status_code] += 1

    def check(self):
        assert not self.found, "\n".join(f"{fault}: {case}" for fault, case in self.found.items())

    @contextmanager
    def trying(self, *case):
        """Do the jobs that the case starts, and undo everything."""
        self.case = case
        with transaction.atomic():
            yield
            if not transaction.get_rollback():
                # A study may rightly be asked to take hours.
                Job.objects.filter(state="queued", kind="study").update(state="failed")
                finish_jobs()
            transaction.set_rollback(True)


class Visitor(Client):
    def __init__(self, user):
        super().__init__(raise_request_exception=False)
        if user:
            self.force_login(user)

    def request(self, **request):
        """Nothing that it does logs it out, and a download is read to its end."""
        cookies = deepcopy(self.cookies)
        reply = super().request(**request)
        self.cookies = cookies
        try:
            reply.body = reply.getvalue()
        except Exception:
            logging.exception("A download broke off")
            reply.body, reply.status_code = b"", 500
        return reply
