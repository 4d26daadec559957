import pytest
from django import forms
from rest_framework import serializers

from annotation.models import Project
from baobian.errors import InputError
from baobian.fields import form_field, model_field
from baobian.validation import require_valid


class Example(serializers.Serializer):
    lease_minutes = model_field(Project, "lease_minutes")
    note = serializers.CharField(max_length=3, default="", allow_blank=True, trim_whitespace=False)
    depth = serializers.IntegerField(min_value=1, required=False)
    unit = serializers.ChoiceField(["line", "file"])


@pytest.mark.parametrize(
    ("minutes", "is_valid"), [(0, False), (1, True), (10_080, True), (10_081, False)]
)
def test_page_and_api_take_their_bounds_from_the_model(minutes, is_valid):
    class Form(forms.Form):
        lease_minutes = form_field(Example, "lease_minutes")

    data = {"lease_minutes": minutes, "unit": "line"}
    assert Form(data).is_valid() == Example(data=data).is_valid() == is_valid


def test_a_page_shows_the_default_and_requires_only_what_needs_a_value():
    fields = {name: form_field(Example, name) for name in Example().fields}
    assert {name for name, field in fields.items() if field.required} == {"lease_minutes", "unit"}
    assert fields["lease_minutes"].initial == 30
    assert fields["note"].clean(" 好 ") == " 好 "
    with pytest.raises(forms.ValidationError):
        fields["note"].clean("好好好好")


def test_titles_name_the_choices():
    field = form_field(Example, "unit", titles={"line": "行", "file": "文件"})
    assert field.choices == [("line", "行"), ("file", "文件")]


def test_an_empty_default_is_valid_but_an_empty_name_is_not():
    require_valid(Project, added_reasons=[])
    with pytest.raises(InputError, match="“name” is invalid"):
        require_valid(Project, name="")
