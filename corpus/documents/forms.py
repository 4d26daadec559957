from django import forms
from django.utils.translation import gettext_lazy as _

from baobian.fields import form_field
from baobian.forms import Form, KeepsOthersChanges
from corpus.documents import api
from corpus.models import Document


class SearchForm(forms.Form):
    q = form_field(api.Search, "q", label=_("Search"), required=False)
    domain = form_field(Document, "domain", label=_("Domain"))
    medium = form_field(Document, "medium", label=_("Medium"))
    start = form_field(api.Search, "start", required=False)


class DictionaryForm(KeepsOthersChanges, Form):
    words = forms.CharField(
        label=_("Words, one on each line"),
        required=False,
        widget=forms.Textarea({"rows": 10, "lang": "zh-hans"}),
    )
    file = forms.FileField(
        label=_("Add the words of a file"),
        help_text=_("One word a line, or jieba's “word frequency tag”. Only the word is kept."),
        required=False,
    )


class CorpusForm(KeepsOthersChanges, Form):
    name = form_field(api.Settings, "name", label=_("Name"), required=True)
    credit = form_field(
        api.Settings,
        "credit",
        label=_("Credit"),
        help_text=_("Optional: where the text comes from, and on what terms."),
        widget=forms.Textarea({"rows": 3}),
    )
