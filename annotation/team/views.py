"""Class lists and invitation links."""

from collections import defaultdict

from django.contrib.auth.decorators import login_not_required
from django.core import signing
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.models import Member
from annotation.team import enrolment
from annotation.team import invitations as services
from annotation.team.class_lists import ParsedClassList
from annotation.team.forms import ClassListForm, InvitationForm, ListForm
from baobian.accounts.access import require_organizer
from baobian.accounts.forms import SignUpForm
from baobian.accounts.throttling import count_sign_up
from baobian.accounts.views import log_in
from baobian.downloads import table_download
from baobian.http import UserRequest, errors_as_messages, errors_in
from baobian.models import User

PASSWORDS_SALT = "annotation.passwords"


@never_cache
def class_list(request: UserRequest) -> HttpResponse:
    require_organizer(request.user)
    form = ClassListForm(request)
    if form.is_valid() and "edit" not in request.POST:
        with errors_in(form):
            listed, project, role = form.read(), form.cleaned_data["project"], form["role"].data
            plan = enrolment.plan_enrolment(request.user, listed, project)
            if request.POST.get("seen") != plan.stamp:
                return _preview(request, form, listed, plan, role=Member.Role(role).label)
            plan = enrolment.enrol(request.user, listed, project, role, seen=plan.stamp)
            return _result(request, plan, role=Member.Role(role).label)
    return render(request, "annotation/team/class_list.html", {"form": form})


@never_cache
def reset_list(request: UserRequest) -> HttpResponse:
    require_organizer(request.user)
    form = ListForm(request)
    if form.is_valid() and "edit" not in request.POST:
        with errors_in(form):
            plan = enrolment.plan_reset(request.user, listed := form.read())
            if request.POST.get("seen") != plan.stamp:
                return _preview(request, form, listed, plan, is_reset=True)
            plan = enrolment.reset_passwords(request.user, listed, seen=plan.stamp)
            return _result(request, plan, is_reset=True)
    return render(request, "annotation/team/class_list.html", {"form": form, "is_reset": True})


def _preview(
    request: UserRequest,
    form: ListForm,
    listed: ParsedClassList,
    plan: enrolment.Plan,
    **more: object,
) -> HttpResponse:
    shown = {"form": form, "listed": form.carry(listed), "has_changed": "seen" in request.POST}
    return render(request, "annotation/team/preview.html", _plan_context(plan) | shown | more)


def _result(request: UserRequest, plan: enrolment.Plan, **more: object) -> HttpResponse:
    # The server keeps no password, so the page carries them for its download buttons.
    rows = [(each.user.username, each.user.real_name, each.password) for each in plan.entries]
    sheet = any(each.password for each in plan.entries) and signing.dumps(rows, salt=PASSWORDS_SALT)
    context = _plan_context(plan) | {"sheet": sheet, "is_done": True} | more
    return render(request, "annotation/team/enrolled.html", context)


def _plan_context(plan: enrolment.Plan) -> dict[str, object]:
    # Equal lines are grouped, or a column of 男 and 女 would hide the lines that matter.
    lines = defaultdict(list)
    for line, text, reason in plan.left_out:
        lines[text, reason].append(line)
    return {
        "plan": plan,
        "left_out": [(numbers, *what) for what, numbers in lines.items()],
        "created": sum(each.is_new for each in plan.entries),
        "joining": sum(each.membership == "joins" for each in plan.entries),
    }


@require_POST
@never_cache
def password_sheet(request: UserRequest) -> HttpResponseBase:
    require_organizer(request.user)
    try:
        rows = signing.loads(request.POST.get("sheet", ""), salt=PASSWORDS_SALT)
    except signing.BadSignature:
        raise BadRequest from None
    columns = [_("User name"), _("Real name"), _("Password")]
    return table_download(columns, rows, _("Accounts"), "csv" if "csv" in request.POST else "xlsx")


@never_cache
def invitations(request: UserRequest) -> HttpResponse:
    found, form = services.open_invitations(request.user), InvitationForm(request)
    if form.is_valid():
        with errors_in(form):
            services.invite(request.user, **form.cleaned_data)
            return redirect("invitations")
    links = [(each, request.build_absolute_uri(reverse("join", args=[each.key]))) for each in found]
    return render(request, "annotation/team/invitations.html", {"form": form, "links": links})


@require_POST
def revoke(request: UserRequest, invitation_id: int) -> HttpResponse:
    services.revoke(request.user, invitation_id)
    return redirect("invitations")


@login_not_required
@never_cache
def join(request: HttpRequest, key: str) -> HttpResponse:
    invitation, form = services.invitation_for(key), None
    if isinstance(request.user, User):
        if request.method == "POST":
            with errors_as_messages(request):
                services.join(request.user, key)
            return redirect("projects")
    elif (form := SignUpForm(request)).is_valid():
        with errors_in(form):
            count_sign_up(request, f"invitation {invitation.pk}", expected=invitation.places)
            data = form.cleaned_data
            user = services.sign_up(key, data["username"], data["password"], data["real_name"])
            log_in(request, user)
            return redirect("projects")
    context = {"invitation": invitation, "form": form}
    return render(request, "annotation/team/join.html", context)
