from django import forms
from django.utils.translation import gettext_lazy as _

from baobian.forms import Form, KeepsOthersChanges
from corpus.documents.search import LONGEST_QUERY

STRATUM_NAMES = {"domain": _("Each domain"), "medium": _("Each medium"), "": _("The whole corpus")}


class SearchForm(forms.Form):
    q = forms.CharField(label=_("Search"), max_length=LONGEST_QUERY, required=False)
    domain = forms.CharField(label=_("Domain"), max_length=100, required=False)
    medium = forms.CharField(label=_("Medium"), max_length=100, required=False)
    start = forms.IntegerField(min_value=0, max_value=2**31 - 1, required=False)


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
    name = forms.CharField(label=_("Name"), max_length=200)
    credit = forms.CharField(
        label=_("Credit"),
        help_text=_("Optional: where the text comes from, and on what terms."),
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
