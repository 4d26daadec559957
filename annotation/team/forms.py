from django import forms
from django.core import signing
from django.core.exceptions import BadRequest
from django.utils.translation import gettext_lazy as _

from annotation.team import api
from annotation.team.class_lists import LeftOut, ParsedClassList, Person
from annotation.team.enrolment import projects_to_join, read_list
from baobian.fields import form_field
from baobian.forms import Form
from baobian.http import UserRequest
from corpus.formats import TABLE_SUFFIXES

_LISTED = "annotation.class_list"


class JoiningForm(Form):
    project = forms.TypedChoiceField(
        label=_("Project to join"), coerce=int, empty_value=None, required=False
    )
    role = form_field(api.Joining, "role", label=_("Role in it"), widget=forms.RadioSelect)

    def __init__(self, request: UserRequest) -> None:
        super().__init__(request)
        projects = projects_to_join(request.user).values_list("pk", "name")
        self.set_choices("project", [("", _("None for now")), *projects])
        self.initial = {"project": request.GET.get("project")}


class ListForm(Form):
    """A browser does not send a file twice, so the preview posts the parsed list, signed."""

    text = form_field(
        api.PeopleList,
        "text",
        label=_("Paste the list"),
        help_text=_("A person on each line: a user name or student number, then a real name."),
        widget=forms.Textarea({"rows": 7, "placeholder": "2024001 张三\n2024002 李四"}),
    )
    file = forms.FileField(
        label=_("Or choose an Excel or CSV file"),
        help_text=_(
            "Columns named 学号 or “user name”, 姓名 or “name”, and 密码 or “password” are read. "
            "Missing passwords are generated."
        ),
        widget=forms.FileInput({"accept": ",".join(TABLE_SUFFIXES)}),
        required=False,
    )

    def read(self) -> ParsedClassList:
        if not (previewed := self.data.get("listed")):
            return read_list(self.cleaned_data["file"], self.cleaned_data["text"])
        try:
            people, left_out = signing.loads(previewed, salt=_LISTED)
        except signing.BadSignature:
            raise BadRequest from None
        return ParsedClassList(
            [Person(*each) for each in people], [LeftOut(*each) for each in left_out]
        )

    @staticmethod
    def carry(listed: ParsedClassList) -> str:
        return signing.dumps(listed, salt=_LISTED, compress=True)


class ClassListForm(JoiningForm, ListForm):
    pass


class InvitationForm(JoiningForm):
    days = form_field(api.NewInvitation, "days", label=_("Days until it expires"))
    places = form_field(api.NewInvitation, "places", label=_("How many people may use it"))
