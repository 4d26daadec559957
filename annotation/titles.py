"""Display names for the stored names of kinds, labels, void reasons and bases."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

KIND_NAMES = {
    "triple": _("Opinion triples"),
    "sentence": _("Opinion sentences"),
    "word": _("Opinion words"),
    "retrieval": _("Opinion retrieval"),
    "emotion": _("Emotion"),
}
LABEL_NAMES = {
    "positive": _("Positive"),
    "negative": _("Negative"),
    "mixed": _("Mixed"),
    "none": _("No opinion"),
    "usable": _("Usable"),
    "void": _("Void"),
    "irrelevant": _("Irrelevant"),
    "happiness": _("Happiness"),
    "like": _("Liking"),
    "anger": _("Anger"),
    "sadness": _("Sadness"),
    "fear": _("Fear"),
    "disgust": _("Disgust"),
    "surprise": _("Surprise"),
}
# Where a label means something else in one kind.
LABEL_NAMES_IN = {("emotion", "none"): _("No emotion")}
REASON_NAMES = {
    "garbled": _("Garbled"),
    "literary": _("Literary"),
    "greeting": _("Greeting"),
    "advert": _("Advert"),
}
BASIS_NAMES = {
    "agreed": pgettext_lazy("basis", "Agreed"),
    "majority": pgettext_lazy("basis", "Majority"),
    "merged": pgettext_lazy("basis", "Merged"),
    "ruled": pgettext_lazy("basis", "Ruled"),
    "imported": pgettext_lazy("basis", "Imported"),
}
