"""Item pages, filters, calibration, gold statistics and `verify` in projects with fields."""

import pytest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags

from annotation.calibration.services import adopt, calibration_cases, calibration_results
from annotation.documents.splits import correct_split
from annotation.items.verification import find_faults
from annotation.models import Member, Project
from baobian.errors import ConflictError
from tests.factories import answer, api, disputes, export, make_project, rule, run_jobs, send

pytestmark = pytest.mark.django_db

ODD = '口"味.%s'
SCHEME = {
    "spans": ["phrase", "holder", {"name": "target", "outside": True}],
    "mark_fields": [
        {"name": "类别", "type": "choice", "options": ["价格", "a=b"]},
        {"name": "valence", "type": "number", "min": 1, "max": 9, "tolerance": 1},
    ],
    "fields": [
        {"name": "grid", "type": "grid", "rows": ["位置", ODD], "options": [1, -1, 0]},
        {"name": "tags", "type": "choices", "options": ["反讽", "比较"], "required": False},
        {"name": "stars", "type": "number", "min": 0, "max": 5, "required": False},
    ],
    "context": ["event"],
}


def mark(category, valence, polarity=1, **spans):
    return {"类别": category, "valence": valence, "polarity": polarity} | spans


GOLD = {
    "他说屏幕好": {
        "triples": [
            mark("价格", 8, target="屏幕", phrase="好", holder="他"),
            mark("a=b", 2.5, -1, target="电池"),
        ],
        "grid": {"位置": 0},
        "tags": ["反讽", "比较"],
        "stars": 0,
    },
    "太贵了": {"triples": [mark("价格", 2, -1)], "grid": {ODD: -1, "位置": 1}, "tags": ["比较"]},
    "今天下雨": {"triples": [], "grid": {}},
}


@pytest.fixture
def team():
    rows = [{"text": text, "event": "<发布会>"} for text in [*GOLD, "没人标"]]
    team = make_project(rows, scheme=SCHEME)
    for user in team.annotators:
        for row in GOLD.values():
            answer(user, team.project, row)
    return team


def listed(team, **filters):
    return api(team.organizer).get(f"/api/v1/projects/{team.project.pk}/items/", filters)


def page_text(client, team, *url, **query):
    client.force_login(team.organizer)
    reply = client.get(reverse(url[0], args=url[1:]), query, headers={"accept-language": "en"})
    return " ".join(strip_tags(reply.content.decode()).split())


def test_items_are_found_by_any_value(team):
    cases = [
        ({"mark": "类别=价格"}, [1, 2]),
        ({"mark": "类别=a=b"}, [1]),
        ({"mark": ["类别=价格", "valence<=2.5"]}, [2]),
        ({"mark": ["valence>=2.5", "valence<=7"]}, [1]),
        ({"mark": ["valence=8", "polarity=-1"]}, []),
        ({"mark": "valence"}, [1, 2]),
        ({"field": "grid"}, [1, 2]),
        ({"field": "grid.位置=0"}, [1]),
        ({"field": f"grid.{ODD}"}, [2]),
        ({"field": f"grid.{ODD}=-1", "mark": "polarity=-1", "label": "negative"}, [2]),
        ({"field": ["tags=比较", "tags=反讽"]}, [1]),
        ({"field": "tags"}, [1, 2]),
        ({"field": "stars"}, [1]),
        ({"field": "stars<=0"}, [1]),
        ({"field": ""}, [1, 2, 3, 4]),
    ]
    for filters, positions in cases:
        found = listed(team, **filters).json()["items"]
        assert [row["position"] for row in found] == positions, filters


def test_a_condition_that_the_scheme_lacks_is_refused(team):
    for text in [
        "类别=价格",
        "grid=1",
        "grid.价格",
        "tags=别的",
        "stars>=x",
        "stars>=nan",
        "tags>=1",
    ]:
        reply = listed(team, field=text)
        assert reply.status_code == 400, text
        assert text in str(reply.json())


def test_a_bulk_change_takes_the_same_conditions(team, client):
    client.force_login(team.organizer)
    query = {"mark": ["类别=价格", "valence<=3", "valence>=1.5"]}
    page = client.get(reverse("items", args=[team.project.pk]), query)
    assert [menu.chosen for menu in page.context["menus"] if menu.chosen] == query["mark"]
    url = f"{reverse('reopen-items', args=[team.project.pk])}?{page.context['query']}"
    assert client.get(url).context["count"] == 1
    body = {"filters": query}
    reply = api(team.organizer).post(f"/api/v1/projects/{team.project.pk}/reopen/", body)
    run_jobs()
    assert reply.json()["count"] == 1
    assert [row["text"] for row in export(team)] == ["他说屏幕好", "今天下雨"]


def test_pages_show_every_value_span_and_context_column(team, client):
    first, second, *_ = team.project.items.order_by("position")
    text = page_text(client, team, "item", first.pk)
    assert "event &lt;发布会&gt;" in text
    assert "位置 Neutral tags 反讽 / 比较 stars 0" in text
    assert "− 电池 (outside the text) 类别 a=b Valence 2.5" in text
    assert "+ 屏幕 → 好 Holder 他 类别 价格 Valence 8" in text
    assert "− Implicit 类别 价格 Valence 2" in page_text(client, team, "item", second.pk)
    assert listed(team).json()["items"][0]["columns"] == {"event": "<发布会>"}


def test_gold_statistics_count_every_field(team, client):
    project = team.project
    path = f"/api/v1/projects/{project.pk}/gold-statistics/"
    figures = api(team.organizer).get(path).json()["figures"]
    assert figures["mark_fields"]["类别"] == {"options": [["价格", 2], ["a=b", 1]]}
    valence = figures["mark_fields"]["valence"]
    assert (valence["n"], valence["mean"]) == (3, pytest.approx(12.5 / 3))
    assert [each for each in valence["bins"] if each[1]] == [[2, 2], [8, 1]]
    assert figures["fields"]["grid"]["rows"][0] == ["位置", [[1, 1], [-1, 0], [0, 1]]]
    assert figures["fields"]["tags"] == {"options": [["反讽", 1], ["比较", 2]]}
    assert figures["spans"] == {"holder": [["他", 1]]}
    assert figures["opinions"]["negative"] == []
    assert "Mean 4.17" in page_text(client, team, "gold-statistics", project.corpus_id, project.pk)


def test_adding_a_field_leaves_stored_gold_valid(team):
    added = {"name": "new", "type": "choice", "options": ["x"], "required": False}
    scheme = team.project.scheme_json
    Project.objects.update(scheme_json=scheme | {"fields": [*scheme["fields"], added]})
    assert not list(find_faults())


def scored(*numbers, **settings):
    field = {"name": "score", "type": "number", "min": 1, "max": 9, "tolerance": 1}
    scheme = {"labels": [], "fields": [field]}
    team = make_project(["好"], "sentence", len(numbers), scheme=scheme, **settings)
    for user, number in zip(team.annotators, numbers, strict=True):
        if number:
            answer(user, team.project, {"score": number})
    return team


def test_calibration_numbers_within_the_tolerance_are_unanimous_and_give_their_median():
    team = scored(5, 6, 5.25, calibration=1)
    api(team.organizer).post(f"/api/v1/projects/{team.project.pk}/calibration/end/")
    assert [(row["score"], row["basis"]) for row in export(team)] == [(5.25, "agreed")]
    assert not list(find_faults())
    assert all(calibration_results(each)[0].agrees for each in Member.objects.all())


def test_a_revised_number_moves_the_gold_and_what_filters_find():
    team = scored(5, None)
    second = team.annotators[1]
    assignment = answer(second, team.project, {"score": 6})
    assert len(listed(team, field="score>=5.5").json()["items"]) == 1
    assert send(second, assignment, {"score": 4, "revise": True}).status_code == 200
    assert [row["score"] for row in export(team)] == [4.5]
    assert listed(team, field="score>=5.5").json()["items"] == []
    assert len(listed(team, field="score=4.5").json()["items"]) == 1
    assert not list(find_faults())


def test_a_chain_of_near_numbers_is_not_unanimous():
    team = scored(5, 6, 7, calibration=1)
    [case] = calibration_cases(team.project)
    assert [group.first.answer for group in case.groups] == [{"score": 5.5}, {"score": 7}]
    assert case.disagreement == pytest.approx(1 / 3)


def test_adopting_saves_the_median_that_the_page_showed():
    team = scored(5, 6, None, calibration=1)
    [stale] = calibration_cases(team.project)
    answer(team.annotators[2], team.project, {"score": 5.75})
    adopting = team.organizer, team.project.pk, stale.groups[0].first.pk
    with pytest.raises(ConflictError):
        adopt(*adopting, stale.stamp)
    [case] = calibration_cases(team.project)
    assert adopt(*adopting, case.stamp).gold.answer == {"score": 5.75}
    assert adopt(*adopting, case.stamp).resolutions.count() == 1


def test_a_corrected_split_shares_an_item_only_under_the_same_context():
    rows = [{"text": "很好。", "target": "甲"}, {"text": "不错很好。", "target": "乙"}]
    rows.append({"text": "还行很好。", "target": "乙"})
    team = make_project(rows, "", preset="stance", split="auto")
    for position in (1, 2):
        correct_split(team.organizer, team.project.corpus_id, position, cut=2)
    found = [(row["text"], row["columns"]["target"]) for row in listed(team).json()["items"]]
    assert sorted(each for each in found if each[0] == "很好。") == [
        ("很好。", "乙"),
        ("很好。", "甲"),
    ]


def test_a_dispute_lists_what_is_settled_and_what_differs():
    team = make_project([{"text": "屏幕好", "event": "x"}], scheme=SCHEME, arbitration="review")
    rows = [
        {"triples": [mark("价格", 8, phrase="好")], "grid": {"位置": 1, ODD: 0}, "tags": ["比较"]},
        {"triples": [mark("a=b", 7, phrase="好")], "grid": {"位置": 1}},
    ]
    for user, row in zip(team.annotators, rows, strict=True):
        answer(user, team.project, row)
    [dispute] = disputes(team.organizer, team.project)

    def brief(differences):
        return [
            (d["field"], d["cell"], [vote["value"] for vote in d["votes"]]) for d in differences
        ]

    assert dispute["values"] == {"grid": {"位置": 1}, "tags": [], "stars": None}
    assert brief(dispute["differences"]) == [("grid", ODD, [0, None]), ("tags", "比较", [1, None])]
    [group] = dispute["groups"]
    [draft] = group["drafts"]
    assert (group["settled"], group["same_spans"]) == (None, True)
    assert (draft["mark"]["valence"], draft["mark"]["类别"]) == (7.5, None)
    assert brief(draft["differences"]) == [("类别", None, ["价格", "a=b"])]


def test_an_answer_whose_option_was_hidden_since_can_still_be_chosen():
    def scheme(first):
        return {"fields": [{"name": "tone", "type": "choice", "options": [first, "b"]}]}

    team = make_project(["好"], "sentence", scheme=scheme("a"), arbitration="review")
    for user, tone in zip(team.annotators, "ab", strict=True):
        answer(user, team.project, {"label": "positive", "tone": tone})
    Project.objects.update(
        scheme_json=scheme({"name": "a", "hidden": True}), narrowed_at=timezone.now()
    )
    [dispute] = disputes(team.organizer, team.project)
    assert rule(team.organizer, dispute, {"label": "positive", "tone": "a"}).status_code == 200
