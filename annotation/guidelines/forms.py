from django import forms
from django.conf import settings

from baobian.forms import Form
from baobian.http import UserRequest


class GuidelineForm(Form):
    based_on = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, request: UserRequest, texts: dict[str, str], version: int) -> None:
        super().__init__(request)
        self.initial = {"based_on": version, **texts}
        for language, name in settings.LANGUAGES:
            self.fields[language] = forms.CharField(
                label=name,
                required=False,
                widget=forms.Textarea({"rows": 22, "lang": language}),
            )

    def texts(self) -> dict[str, str]:
        return {language: self.cleaned_data[language] for language, _name in settings.LANGUAGES}

    def catch_up(self, version: int) -> None:
        """The organizer has now been shown that version, and may replace it."""
        self.data = {**self.texts(), "based_on": version}
