"""Make a request as somebody, through the whole of Django but no socket."""

import re
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.core.exceptions import ObjectDoesNotExist
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client
from django.urls import resolve

from baobian.models import User
from benchmarks.wide.figures import Measurement
from benchmarks.wide.site import ORGANIZER, Site
from benchmarks.wide.timing import Stopwatch

# So many tries, or until they have taken so many seconds.
_TIMES, _ENOUGH = 3, 1
_CONFIRMATION = r'name="(confirmed|seen)" value="([^"]+)"'


@dataclass
class Call:
    """`path` names the site's things in braces. So may a whole string in `body`."""

    method: str
    path: str
    body: dict[str, Any] = field(default_factory=dict)
    who: str = ORGANIZER
    # Only if it is not the usual one for success.
    status: int | None = None
    is_confirmed: bool = False

    @property
    def name(self) -> str:
        who = "" if self.who == ORGANIZER else f" as {self.who or 'nobody'}"
        return f"{self.method} /{self.path}{who}"

    def under(self, prefix: str) -> "Call":
        return replace(self, path=prefix + self.path)

    @property
    def covers(self) -> str:
        path = urlsplit("/" + re.sub("{.*?}", "1", self.path)).path
        return f"{self.method} {resolve(path).route}"

    def make(self, site: Site, watch: Stopwatch | None = None) -> str:
        """Returns what went wrong."""
        try:
            url, body = "/" + self.path.format_map(site), _filled(self.body, site)
        except (KeyError, ObjectDoesNotExist) as error:
            return f"The installation lacks something: {error}"
        client = client_of(self.who)
        cookies = deepcopy(client.cookies)
        has_file = any(isinstance(value, ContentFile) for value in body.values())
        is_page = not self.path.startswith("api/")
        options = {} if is_page or has_file else {"content_type": "application/json"}
        if self.is_confirmed:
            if not (asked := re.search(_CONFIRMATION, client.post(url, body).text)):
                return "The page did not ask for confirmation."
            body[asked[1]] = asked[2]
        with watch.running() if watch else nullcontext():
            if self.method == "GET":
                reply: Any = client.get(url)
            else:
                reply = getattr(client, self.method.lower())(url, body, **options)
            for _ in reply.streaming_content if reply.streaming else ():
                pass
        client.cookies = cookies
        usual = [302] if is_page and self.method == "POST" else [200, 201, 202, 204]
        if reply.status_code not in ([self.status] if self.status else usual):
            return f"{reply.status_code} {'' if is_page else reply.content.decode()[:200]}"
        notes = messages.get_messages(reply.wsgi_request)
        return " ".join(str(each) for each in notes if each.level == messages.ERROR)

    def time(self, site: Site) -> Measurement:
        """The median, after a first try that fills caches. Each is rolled back."""
        client_of(self.who)
        taken, fault = list[Stopwatch](), ""
        while len(taken) <= _TIMES and not fault and sum(w.wall for w in taken[1:]) < _ENOUGH:
            with transaction.atomic():
                taken.append(watch := Stopwatch())
                fault = self.make(site, watch)
                transaction.set_rollback(True)
        later = taken[1:] or taken
        wall, cpu = median(each.wall for each in later), median(each.cpu for each in later)
        return Measurement("request", self.name, wall, cpu, 0, self.covers, fault)


def get(path: str, who: str = ORGANIZER, status: int | None = None) -> Call:
    return Call("GET", path, who=who, status=status)


def post(path: str, who: str = ORGANIZER, status: int | None = None, /, **body: Any) -> Call:
    return Call("POST", path, body, who, status)


def confirmed(path: str, /, **body: Any) -> Call:
    """A page's action that asks first. Only the confirmed action is timed."""
    return Call("POST", path, body, is_confirmed=True)


@cache
def client_of(username: str) -> Client:
    client = Client(SERVER_NAME="localhost", raise_request_exception=False)
    if username:
        client.force_login(User.objects.get(username=username))
    return client


def _filled(value: Any, site: Site) -> Any:
    if isinstance(value, dict):
        return {name: _filled(each, site) for name, each in value.items()}
    if isinstance(value, list):
        return [_filled(each, site) for each in value]
    return site[value[1:-1]] if isinstance(value, str) and value.startswith("{") else value
