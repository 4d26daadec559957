"""Time the tables' calls, and then a plain GET of every other URL."""

import re

from annotation.editor.next_items import next_items
from annotation.models import Member
from benchmarks.wide import api_calls, page_calls
from benchmarks.wide.calling import get
from benchmarks.wide.coverage import methods_by_route
from benchmarks.wide.jobs import DOWNLOADS
from benchmarks.wide.site import ANNOTATOR, Site
from benchmarks.wide.timing import Bench


def time_requests(bench: Bench) -> None:
    site = Site(bench)
    next_items(Member.objects.get(project=site["project_id"], user__username=ANNOTATOR))
    calls = {call.name: call for call in (*api_calls.CALLS, *page_calls.CALLS)}
    # A URL whose plain GET is refused, or is a long download, has its call in a table.
    special = {call.covers for call in (*calls.values(), *DOWNLOADS)}
    downloads = {call.covers for call in DOWNLOADS}
    for route, methods in methods_by_route().items():
        if "GET" in methods and f"GET {route}" not in downloads:
            plain = get(re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", route))
            if plain.name not in calls and bench.wants(plain.name):
                figure = plain.time(site)
                if not (figure.fault and f"GET {route}" in special):
                    bench.record(figure)
    for name, call in calls.items():
        if bench.wants(name):
            bench.record(call.time(site))
