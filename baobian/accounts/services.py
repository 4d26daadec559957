from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils.crypto import constant_time_compare, salted_hmac

from baobian import audit
from baobian.accounts.access import person_to_manage, require_admin, require_organizer
from baobian.accounts.passwords import check_strength
from baobian.errors import InputError, gettext_noop
from baobian.models import User

RENAMED = gettext_noop("Renamed %(old)s to %(new)s.")
# The log messages for turning each of an account's flags off and on.
SWITCHED = {
    "is_active": (gettext_noop("Deactivated %(name)s."), gettext_noop("Reactivated %(name)s.")),
    "is_organizer": (
        gettext_noop("Ended the organizer role of %(name)s."),
        gettext_noop("Made %(name)s an organizer."),
    ),
    "is_superuser": (
        gettext_noop("Ended the admin role of %(name)s."),
        gettext_noop("Made %(name)s an admin."),
    ),
}
# Apps add a handler here to release the items that a deactivated person holds.
ON_DEACTIVATION: list[Callable[[User], None]] = []


def find_people(actor: User, words: str = "") -> QuerySet[User]:
    """Organizers see everyone, so that they can add anyone to a project."""
    require_organizer(actor)
    people = User.objects.order_by("-is_active", "username")
    for word in words.replace("\0", "").split()[:10]:
        people = people.filter(Q(username__icontains=word) | Q(real_name__icontains=word))
    return people


def create_account(
    actor: User, username: str, password: str, *, real_name: str = "", organizer: bool = False
) -> User:
    require_organizer(actor)
    if organizer:
        require_admin(actor)
    user = User(username=username, real_name=real_name, is_organizer=organizer, created_by=actor)
    user.has_handed_password = True
    save_new_account(user, password)
    record_creation(actor, user)
    return user


def record_creation(actor: User, user: User) -> None:
    message = (
        gettext_noop("Created the organizer %(name)s.")
        if user.is_organizer
        else gettext_noop("Created the account %(name)s.")
    )
    audit.record(actor, message, name=user.title)


def setup_key() -> str | None:
    """The secret part of the link that creates the first admin, until there is one."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    return salted_hmac("baobian.setup", "first admin", algorithm="sha256").hexdigest()[:32]


def check_setup_key(key: str) -> None:
    if not ((expected := setup_key()) and constant_time_compare(key, expected)):
        raise Http404


@transaction.atomic
def create_first_admin(key: str, username: str, password: str) -> User:
    check_setup_key(key)
    return save_new_account(User(username=username, is_superuser=True, is_staff=True), password)


def save_new_account(user: User, password: str) -> User:
    """The caller has checked permission."""
    prepare_account(user, password)
    return insert_account(user)


def prepare_account(user: User, password: str) -> None:
    """The slow half of `save_new_account`, to be done outside a transaction."""
    check_names(user)
    check_strength(password, user)
    user.set_password(password)


def insert_account(user: User) -> User:
    if User.objects.filter(username__iexact=user.username).exists():
        raise name_taken(user.username)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError as error:
        raise name_taken(user.username) from error
    return user


def check_names(user: User) -> None:
    user.username = User.normalize_username(user.username)
    try:
        user.clean_fields(exclude=["password", "created_by"])
    except ValidationError as error:
        raise InputError("%(cause)s", cause=" ".join(error.messages)) from error


def name_taken(username: str) -> InputError:
    return InputError(gettext_noop("The name “%(name)s” is taken."), name=username)


@transaction.atomic
def set_real_name(actor: User, user_id: int, real_name: str) -> None:
    user = person_to_manage(actor, user_id)
    if user.real_name != real_name:
        before, user.real_name = user.title, real_name
        user.save(update_fields=["real_name"])
        audit.record(actor, RENAMED, old=before, new=user.title)


@transaction.atomic
def set_organizer(actor: User, user_id: int, *, organizer: bool) -> User:
    require_admin(actor)
    user = person_to_manage(actor, user_id)
    if user.is_organizer != organizer:
        user.is_organizer = organizer
        if organizer:
            detach_from_creator(user)
        user.save(update_fields=["is_organizer", "created_by", "password"])
        audit.record(actor, SWITCHED["is_organizer"][organizer], name=user.title)
    return user


def detach_from_creator(user: User) -> None:
    """Call it before saving a promotion, since the account's creator may know its password."""
    if user.created_by and not user.created_by.is_superuser:
        user.created_by = None
        user.set_unusable_password()


def set_active(actor: User, user_id: int, *, active: bool) -> User:
    """People are deactivated, never deleted: their answers stay and still count."""
    if user_id == actor.pk and actor.organizes:
        raise InputError(gettext_noop("You cannot deactivate your own account."))
    user = person_to_manage(actor, user_id)
    if user.is_active != active:
        user.is_active = active
        with transaction.atomic():
            user.save(update_fields=["is_active"])
            audit.record(actor, SWITCHED["is_active"][active], name=user.title)
    if not active:
        release_assignments(user)
    return user


def release_assignments(user: User) -> None:
    for handler in ON_DEACTIVATION:
        handler(user)
