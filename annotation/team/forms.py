from django import forms
from django.core import signing
from django.core.exceptions import BadRequest
from django.utils.translation import gettext_lazy as _

from annotation.models import Member
from annotation.team import invitations
from annotation.team.class_lists import ClassList, LeftOut, Person
from annotation.team.enrolment import projects_to_join, read_list
from baobian.forms import Form
from baobian.http import UserRequest
from corpus.formats import TABLE_SUFFIXES

_LISTED = "annotation.class_list"


class JoiningForm(Form):
    project = forms.TypedChoiceField(
        label=_("Project to join"), coerce=int, empty_value=None, required=False
    )
    role = forms.ChoiceField(
        label=_("Role in it"),
        choices=Member.Role,
        initial=Member.Role.ANNOTATOR,
        widget=forms.RadioSelect,
    )

    def __init__(self, request: UserRequest) -> None:
        super().__init__(request)
        projects = projects_to_join(request.user).values_list("pk", "name")
        self.offer("project", [("", _("None for now")), *projects])
        self.initial = {"project": request.GET.get("project")}


class ListForm(Form):
    """The preview sends it again with the list as it was read, since a file is not sent twice."""

    text = forms.CharField(
        label=_("Paste the list"),
        help_text=_("A person on each line: a user name or student number, then a real name."),
        widget=forms.Textarea({"rows": 7, "placeholder": "2024001 张三\n2024002 李四"}),
        strip=False,
        required=False,
    )
    file = forms.FileField(
        label=_("Or choose an Excel or CSV file"),
        help_text=_(
            "Columns named 学号 or “user name”, 姓名 or “name”, and 密码 or “password” are read. "
            "Missing passwords are made up."
        ),
        widget=forms.FileInput({"accept": ",".join(TABLE_SUFFIXES)}),
        required=False,
    )

    def read(self) -> ClassList:
        if not (previewed := self.data.get("listed")):
            return read_list(self.cleaned_data["file"], self.cleaned_data["text"])
        try:
            people, left_out = signing.loads(previewed, salt=_LISTED)
        except signing.BadSignature:
            raise BadRequest from None
        return ClassList([Person(*each) for each in people], [LeftOut(*each) for each in left_out])

    @staticmethod
    def carry(listed: ClassList) -> str:
        return signing.dumps(listed, salt=_LISTED, compress=True)


class ClassListForm(JoiningForm, ListForm):
    pass


class InvitationForm(JoiningForm):
    days = forms.IntegerField(
        label=_("Days until it expires"),
        min_value=1,
        max_value=invitations.MOST_DAYS,
        initial=invitations.USUAL_DAYS,
    )
    places = forms.IntegerField(
        label=_("How many people may use it"),
        min_value=1,
        max_value=invitations.MOST_PLACES,
        initial=invitations.USUAL_PLACES,
    )
