"""A form from an outdated page changes nothing unseen."""

import re
from datetime import UTC, datetime
from html import unescape

import pytest
from django import forms
from django.contrib.auth.models import AnonymousUser
from django.http import QueryDict
from django.test import RequestFactory
from django.utils.http import urlencode

from baobian.errors import ConflictError
from baobian.forms import KeepsOthersChanges
from baobian.http import confirmation
from baobian.stamps import require_unchanged, stamp

OLD = {
    "name": "甲",
    "terms": "一\n二",
    "rate": 1,
    "is_on": True,
    "tags": [2, 1],
    "due": datetime(2027, 1, 1, 0, 0, 30, tzinfo=UTC),
}
AS_POSTED = {
    "name": "甲",
    "terms": "一\r\n二",
    "rate": "1",
    "is_on": "on",
    "tags": ["1", "2"],
    "due": "2027-01-01T08:00",
}
NEW = {
    "name": "乙",
    "terms": "",
    "rate": 0.5,
    "is_on": False,
    "tags": [3],
    "due": datetime(2027, 2, 1, tzinfo=UTC),
}


class Example(KeepsOthersChanges, forms.Form):
    name = forms.CharField()
    terms = forms.CharField(widget=forms.Textarea, required=False)
    rate = forms.FloatField()
    is_on = forms.BooleanField(required=False)
    tags = forms.TypedMultipleChoiceField(choices=[(1, "红"), (2, "绿"), (3, "蓝")], coerce=int)
    due = forms.DateTimeField(widget=forms.DateTimeInput(format="%Y-%m-%dT%H:%M"))


def hidden_in(page):
    found = re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', str(page))
    return {name: unescape(value) for name, value in found}


def save(page, present, **typed):
    data = QueryDict(urlencode(AS_POSTED | hidden_in(page) | typed, doseq=True))
    return Example(data, initial=present)


def test_fields_left_alone_take_the_present_value():
    form = save(Example(initial=OLD), NEW)
    assert form.is_valid()
    assert form.cleaned_data == NEW


def test_changes_to_different_fields_are_both_kept():
    form = save(Example(initial=OLD), OLD | {"rate": 0.5}, name="丙")
    assert form.is_valid()
    assert (form.cleaned_data["name"], form.cleaned_data["rate"]) == ("丙", 0.5)


def test_a_field_that_both_changed_shows_the_other_value_and_is_saved_at_the_second_try():
    present = OLD | {"tags": [3]}
    refused = save(Example(initial=OLD), present, tags=["1"])
    assert list(refused.errors) == ["tags"]
    assert "“蓝”" in refused.errors["tags"][0]
    again = save(refused, present, tags=["1"])
    assert again.is_valid()
    assert again.cleaned_data["tags"] == [1]


def test_the_same_change_is_no_conflict():
    assert save(Example(initial=OLD), OLD | {"name": "乙"}, name="乙").is_valid()


def test_an_action_is_refused_if_what_was_seen_has_changed():
    require_unchanged(stamp("条款", 1), "条款", 1)
    require_unchanged(None, "条款", 1)
    with pytest.raises(ConflictError):
        require_unchanged(stamp("条款", 1), "新条款", 1)


def test_a_confirmation_is_for_the_consequences_that_it_showed():
    def post(fields, consequence, **headers):
        request = RequestFactory().post("/close/", fields, headers=headers)
        request.user = AnonymousUser()
        return confirmation(request, "Close?", [consequence], "Close")

    page = post({"phase": '"><b>'}, "2 teams have no run.", referer="https://elsewhere.test/")
    fields = hidden_in(page.text)
    assert (fields["phase"], fields["came_from"]) == ('"><b>', "/")
    assert post(fields, "2 teams have no run.") is None
    assert "This changed" in post(fields, "3 teams have no run.").text
