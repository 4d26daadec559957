from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from tests.analysis.campaigns.helpers import (
    PERFECT,
    make_campaign,
    make_team,
    start_judging,
    upload,
)
from tests.factories import api, make_user

pytestmark = pytest.mark.django_db(transaction=True)


def statuses_at_once(requests):
    barrier = Barrier(len(requests))

    def send(request):
        barrier.wait()
        try:
            return request().status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return sorted(pool.map(send, requests))


def test_uploads_at_one_moment_stay_within_the_quota():
    world = make_campaign()
    user = make_team(world)
    uploads = [lambda: upload(user, world.track, PERFECT["sentence"])] * 12
    assert statuses_at_once(uploads) == [201] * 5 + [409] * 7


def test_nobody_joins_a_team_and_its_gold_project_at_one_moment():
    world = make_campaign()
    members = f"/api/v1/projects/{start_judging(world).pk}/members/"
    teams = f"/api/v1/{world.path}teams/"
    for _ in range(4):
        user = make_user()
        body = {"username": user.username, "role": "annotator"}
        requests = [
            lambda user=user: api(user).post(teams, {"name": user.username}),
            lambda body=body: api(world.organizer).post(members, body),
        ]
        assert [status < 300 for status in statuses_at_once(requests)] == [True, False]
