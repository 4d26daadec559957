import json

import pytest
from django.http import QueryDict
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from baobian.api.parameters import names_in, refuse_unknown
from tests.factories import api, make_project, send, take

MARK = {"target": "屏幕", "phrase": "很亮", "polarity": 1}


class Inner(serializers.Serializer):
    seed = serializers.IntegerField()


class Outer(serializers.Serializer):
    settings = Inner()
    rows = Inner(many=True)
    free = serializers.DictField()


@pytest.mark.parametrize(
    ("given", "refused"),
    [
        ({"rows": [{"seed": 1}], "free": {"any": 1}, "setting": 1}, "setting"),
        ({"settings": {"sed": 1}}, "settings.sed"),
        ({"settings.seed": 1}, "settings.seed"),
        ({"rows": [{"seed": 1}, {"sed": 1}]}, "rows.sed"),
        (
            QueryDict("rows[0]seed=2&free.any=1&csrfmiddlewaretoken=x&settings.sed=1"),
            "settings.sed",
        ),
    ],
)
def test_names_are_checked_at_every_depth(given, refused):
    with pytest.raises(ValidationError) as caught:
        refuse_unknown(given, names_in([Outer]))
    assert list(caught.value.detail) == [refused]


def test_a_filter_that_a_call_lacks_is_refused(db):
    team = make_project(["屏幕很亮"])
    reply = api(team.organizer).get(f"/api/v1/projects/{team.project.pk}/export/?label=negative")
    assert reply.status_code == 400
    assert list(reply.json()["fields"]) == ["label"]


@pytest.mark.parametrize(
    "row", [{"triples": [MARK | {"category": "外观"}]}, {"triples": [MARK], "category": "外观"}]
)
def test_a_key_that_the_scheme_lacks_is_refused(db, row):
    team = make_project(["屏幕很亮"])
    user = team.annotators[0]
    reply = send(user, take(user, team.project), row)
    assert reply.status_code == 400
    assert "category" in reply.json()["detail"]


@pytest.mark.parametrize("what", ["judgments", "history"])
def test_a_row_as_it_was_given_out_is_accepted(db, what):
    team = make_project(["屏幕很亮"])
    team.project.corpus.documents.update(columns={"stars": 5})
    first, second = team.annotators[:2]
    send(first, take(first, team.project), {"triples": [MARK]})
    url = f"/api/v1/projects/{team.project.pk}/export/?what={what}&as=jsonl"
    row = json.loads(api(team.organizer).get(url).getvalue()) | {"confidence": 0.5, "stars": 5}
    held = take(second, team.project)
    assert send(second, held, row | {"stars": 4}).status_code == 400
    assert send(second, held, row | {"text": "别的句子"}).status_code == 400
    assert send(second, held, row).status_code == 200
