from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from analysis.lexicons import api
from analysis.methods.wordlists import MAX_WORD_LENGTH
from analysis.methods.wordlists.entries import MAX_STRENGTH
from annotation.kinds import EMOTION
from annotation.titles import LABEL_NAMES
from baobian.fields import form_field
from baobian.forms import FilesField, Form, KeepsOthersChanges

SORT_NAMES = {
    "positive": _("Positive"),
    "negative": _("Negative"),
    "neutral": _("Neutral"),
    "emotion": _("Emotion"),
    "stop": _("Stop words"),
    "senses": _("Thesaurus"),
}
POLARITY_NAMES = {1: _("Positive"), -1: _("Negative"), 0: _("Neutral")}
EMOTION_NAMES = {label: LABEL_NAMES[label] for label in EMOTION.labels if label != "none"}


class LexiconNameForm(KeepsOthersChanges, Form):
    name = form_field(api.NewName, "name", label=_("Name"))


class LexiconUploadForm(Form):
    file = FilesField(
        label=_("Files"),
        help_text=_(
            "DUTIR, HowNet, NTUSD, Tsinghua, Cilin, Chinese Open Wordnet or a stop list as you "
            "downloaded it, or a table with the columns word and polarity. Several files or a "
            "zip make one lexicon."
        ),
        allow_empty_file=True,
    )
    name = form_field(
        api.Upload, "name", label=_("Name"), help_text=_("If left empty, the file's name.")
    )
    holds = forms.ChoiceField(
        label=_("A plain word list contains"),
        choices={
            "": _("What its file name says"),
            "positive": _("Positive words"),
            "negative": _("Negative words"),
            "stop": _("Stop words"),
        },
        required=False,
    )


class WordSearchForm(forms.Form):
    q = form_field(api.WordSearch, "q", label=_("Search"))
    sort = form_field(api.WordSearch, "sort", titles=SORT_NAMES)
    edit = forms.CharField(max_length=200, required=False, strip=False)


def _strength(label: Any, help_text: Any) -> forms.FloatField:
    return forms.FloatField(
        label=label, help_text=help_text, min_value=0, max_value=MAX_STRENGTH, required=False
    )


class WordForm(KeepsOthersChanges, Form):
    word = forms.CharField(
        label=_("Word"), max_length=MAX_WORD_LENGTH, widget=forms.TextInput({"lang": "zh-hans"})
    )
    polarity = forms.ChoiceField(
        label=_("Polarity"), choices=[("", "—"), *POLARITY_NAMES.items()], required=False
    )
    strength = _strength(_("Strength"), _("From 1 to 9. The default is 5."))
    emotion = forms.ChoiceField(
        label=_("Emotion"), choices=[("", "—"), *EMOTION_NAMES.items()], required=False
    )
    emotion_strength = _strength(
        _("Strength of the emotion"), _("Only if it differs from the strength above.")
    )
    stop = forms.BooleanField(label=_("Stop word"), required=False)
    senses = forms.CharField(
        label=_("Senses"),
        help_text=_("Separated by spaces, each with its classes from the widest down: A/Aa/Aa01"),
        required=False,
    )
