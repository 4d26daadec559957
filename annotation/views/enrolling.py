"""Class lists and invitation links."""

from django.contrib.auth.decorators import login_not_required
from django.core import signing
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.forms.enrolling import ClassListForm, InvitationForm
from annotation.services import enrolling
from annotation.services import invitations as services
from baobian.accounts.access import require_organizer
from baobian.accounts.forms import SignUpForm
from baobian.accounts.throttling import count_sign_up
from baobian.accounts.views import log_in
from baobian.downloads import table_download
from baobian.http import UserRequest, errors_as_messages, errors_in
from baobian.models import User

_SHEET = "annotation.passwords"


@never_cache
def class_list(request: UserRequest) -> HttpResponse:
    require_organizer(request.user)
    form = ClassListForm(request)
    if form.is_valid():
        with errors_in(form):
            people = enrolling.enrol(request.user, **form.cleaned_data)
            # The server keeps no password, so the page carries them for its download buttons.
            rows = [(each.username, each.real_name, each.password) for each in people]
            context = {
                "people": people,
                "created": sum(each.is_new for each in people),
                "sheet": any(each.password for each in people) and signing.dumps(rows, salt=_SHEET),
            }
            return render(request, "annotation/accounts/enrolled.html", context)
    return render(request, "annotation/accounts/class_list.html", {"form": form})


@require_POST
@never_cache
def password_sheet(request: UserRequest) -> HttpResponseBase:
    require_organizer(request.user)
    try:
        rows = signing.loads(request.POST.get("sheet", ""), salt=_SHEET)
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
    return render(request, "annotation/accounts/invitations.html", {"form": form, "links": links})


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
    return render(request, "annotation/accounts/join.html", context)
