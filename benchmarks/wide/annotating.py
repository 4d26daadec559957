"""Answer and get the next item, with nothing else going on."""

from statistics import median

from benchmarks.wide.calling import client_of
from benchmarks.wide.figures import Measurement
from benchmarks.wide.site import AHEAD, ANNOTATORS, Site
from benchmarks.wide.timing import Bench, Stopwatch

_ANSWERS, _ANSWER = 120, {"label": "none"}


def time_queue(bench: Bench) -> None:
    """Each answer is committed. The mean includes the leasing that one answer in eight does."""
    project = Site(bench)["project_id"]
    for who in (AHEAD, ANNOTATORS[3]):
        post, watches = client_of(who).post, list[Stopwatch]()
        held = post(f"/api/v1/projects/{project}/next/").json()["assignment"]
        while held and len(watches) < _ANSWERS:
            watches.append(watch := Stopwatch())
            with watch.running():
                url = f"/api/v1/assignments/{held['id']}/answer/"
                held = post(url, _ANSWER, content_type="application/json").json()["assignment"]
        wall, cpu = median(w.wall for w in watches), sum(w.cpu for w in watches) / len(watches)
        bench.record(Measurement("answer", f"{who}, median (mean CPU)", wall, cpu))
