"""Prometheus metrics. This is loaded only if they are switched on."""

import os
import time
from collections.abc import Iterator

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from baobian.jobs.registry import QUEUES, queue_of
from baobian.middleware import View
from baobian.models import Job

_LATENCY = Histogram(
    "baobian_request_seconds",
    "Time until a reply starts.",
    ["route", "status"],
    buckets=(0.005, 0.015, 0.05, 0.2, 1, 5),
    registry=None,
)


def time_requests(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        # Use the URL pattern: a path may hold a secret, and the number of paths is unlimited.
        route = f"/{request.resolver_match.route}" if request.resolver_match else "other"
        status = f"{response.status_code // 100}xx"
        _LATENCY.labels(route, status).observe(time.perf_counter() - started)
        return response

    return middleware


def report() -> bytes:
    registry = CollectorRegistry()
    registry.register(_Jobs())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(_LATENCY)
    return generate_latest(registry)


class _Jobs(Collector):
    """From the jobs' rows, which are right even while the broker is down."""

    def collect(self) -> Iterator[Metric]:
        active = Job.objects.filter(is_closed=False, state__in=Job.ACTIVE).defer("shares")
        try:
            jobs = list(active)
        except DatabaseError:
            jobs = None
        yield GaugeMetricFamily("baobian_database_up", "1 if it answers.", int(jobs is not None))
        if jobs is None:
            return
        now, labels = timezone.now(), ["queue", "state"]
        depth = GaugeMetricFamily("baobian_jobs", "Jobs that wait or run.", labels=labels)
        age = GaugeMetricFamily("baobian_job_age_seconds", "Age of the oldest.", labels=labels)
        for key in [(queue, state.value) for queue in QUEUES for state in Job.ACTIVE]:
            times = [job.created_at for job in jobs if (queue_of(job), job.state) == key]
            depth.add_metric(key, len(times))
            age.add_metric(key, (now - min(times, default=now)).total_seconds())
        yield from (depth, age)
