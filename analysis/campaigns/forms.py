"""Forms for campaigns, tracks and teams. Times are read in the time zone that is active."""

from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.forms.models import model_to_dict
from django.http import HttpRequest, QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from analysis.campaigns import judging, phases, schemes, services, tracks
from analysis.campaigns.api.campaigns import NewAnnouncement, NewCampaign, NewCorrection, NewPhase
from analysis.campaigns.api.submissions import NewRun
from analysis.campaigns.api.teams import NewTeam
from analysis.campaigns.api.tracks import Depth, TrackSettings
from analysis.models.campaigns import DEFAULT_TIME_ZONE, Campaign, Phase
from analysis.models.tracks import Track
from analysis.scoring import TRACKS, optional_parts
from annotation.projects.filling import with_files_read
from annotation.projects.forms import MembersForm, sources_of
from annotation.releases.splits import TEST
from annotation.titles import KIND_NAMES, field_title
from baobian.fields import form_field
from baobian.forms import Form, KeepsOthersChanges
from baobian.http import UserRequest
from baobian.models import User


def _time_field(label: Any, **options: Any) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local", "step": 1}, "%Y-%m-%dT%H:%M:%S")
    return forms.DateTimeField(label=label, widget=widget, **options)


def _markdown_field(name: str, label: Any, help_text: Any) -> forms.Field:
    widget = forms.Textarea({"rows": 4})
    return form_field(NewCampaign, name, label=label, help_text=help_text, widget=widget)


def _keep_fields(form: Form, **is_wanted: bool) -> None:
    """Fields that are not named are kept."""
    form.fields = {name: field for name, field in form.fields.items() if is_wanted.get(name, True)}


class EditForm(KeepsOthersChanges, Form):
    def changes(self) -> dict[str, Any]:
        """The service gets only the changed fields, so it keeps others' changes to the rest."""
        return {name: self.cleaned_data[name] for name in self.changed_data}


class TopicsForm(Form):
    topics_file = forms.FileField(
        label=_("Topics for retrieval"),
        help_text=_("A TREC topic file, or a table with the columns id, query and domain."),
        required=False,
    )

    def topics(self) -> Any:
        values = with_files_read({"topics_file": self.cleaned_data.get("topics_file")})
        return values.get("topics", ())


class NewTracksForm(TopicsForm):
    field_order = ["test_split", "kinds", "track_name", "pooled_texts", "judged_texts"]
    test_split = forms.ChoiceField(
        label=_("Test texts"),
        help_text=_(
            "A release brings its scheme and its test gold. Teams get its train and dev splits."
        ),
        required=False,
    )
    kinds = forms.MultipleChoiceField(label=_("Tracks"), widget=forms.CheckboxSelectMultiple)
    track_name = form_field(
        TrackSettings,
        "name",
        label=_("Track name"),
        help_text=_("Needed for a second track of one kind, such as another subtask or domain."),
    )
    pooled_texts = forms.ChoiceField(
        label=_("Texts for words and retrieval"),
        help_text=_("Only the teams' top answers are judged, so this can be large."),
    )
    judged_texts = forms.ChoiceField(
        label=_("Texts for the other tracks"),
        help_text=_(
            "Every sentence is judged. COAE2011 used a subset of 2,000 documents per domain."
        ),
    )

    def __init__(self, request: UserRequest, *, is_first: bool = True) -> None:
        super().__init__(request)
        self.sources = sources_of(request.user)
        self.set_choices("kinds", ((name, KIND_NAMES[name]) for name in TRACKS))
        title = _("The test split of %(release)s")
        splits = [
            (f"{each.project_id}:{each.number}", title % {"release": each})
            for each in tracks.releases_to_test_on(request.user)
        ]
        self.set_choices("test_split", [("", _("From a corpus, to be judged")), *splits])
        self.set_choices("pooled_texts", self.sources.items())
        self.set_choices("judged_texts", self.sources.items())
        newest = next(iter(self.sources), "")
        subsets = [source for source in self.sources if source.startswith(f"{newest}:")]
        self.initial = {
            "kinds": tracks.COAE_TRACKS if is_first else (),
            "judged_texts": subsets[-1] if subsets else newest,
        }
        if self.data.get("test_split"):
            for name in ("kinds", "pooled_texts", "judged_texts"):
                self.fields[name].required = False
        _keep_fields(self, test_split=bool(splits or self.data.get("test_split")))

    def planned(self) -> list[dict[str, Any]]:
        name, kinds = self.cleaned_data["track_name"], self.cleaned_data["kinds"]
        if chosen := self.cleaned_data.get("test_split"):
            project, number = map(int, chosen.split(":"))
            return [{"name": name, "project": project, "release": number, "split": TEST}]
        planned, topics = [], self.topics()
        for kind in kinds:
            source = self.cleaned_data["pooled_texts" if TRACKS[kind].pooled else "judged_texts"]
            corpus, _colon, subset = source.partition(":")
            texts = {"corpus": int(corpus), "subset": int(subset) if subset else None}
            own = f"{name[:70]} · {KIND_NAMES[kind]}" if name and len(kinds) > 1 else name
            planned.append({"kind": kind, "name": own, "topics": topics, **texts})
        return planned


class TrackForm(EditForm, TopicsForm):
    field_order = ["name", "training", "project", "release", "without"]
    name = form_field(TrackSettings, "name", label=_("Track name"))
    without = forms.MultipleChoiceField(
        label=_("Not scored in this track"),
        help_text=_("This makes a subtask. It cannot be changed once the track has runs."),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    training = forms.ChoiceField(
        label=_("Training data"),
        help_text=_(
            "Teams get this release's train split, without any text that is also a test text."
        ),
        required=False,
    )
    project = forms.TypedChoiceField(
        label=_("Project that makes the test gold"), coerce=int, empty_value=None, required=False
    )
    release = forms.TypedChoiceField(
        label=_("Score against"), coerce=int, empty_value=None, required=False
    )
    keep_implicit = forms.BooleanField(
        label=_("Count triples with an implicit target"), required=False
    )
    keep_neutral = forms.BooleanField(label=_("Count neutral marks"), required=False)

    def __init__(self, request: UserRequest, track: Track) -> None:
        super().__init__(request)
        task, none = track.task, ("", _("None for now"))
        # What an admin chose is listed too. Otherwise saving would remove it.
        releases = filter(None, [*tracks.training_releases(request.user, track), track.training])
        titles = {f"{each.project_id}:{each.number}": str(each) for each in releases}
        self.set_choices("training", [none, *titles.items()])
        projects = filter(None, [*tracks.gold_projects(request.user, track), track.project])
        self.set_choices("project", [none, *{each.pk: each.name for each in projects}.items()])
        numbers = track.project.releases.order_by("-number") if track.project else ()
        self.set_choices(
            "release",
            [("", _("Always the latest release")), *((r.number, str(r)) for r in numbers)],
        )
        parts = optional_parts(track.kind, track.scheme)
        self.set_choices("without", {part.name: field_title(part) for part in parts}.items())
        # A page from before the first run could still change it, and is then refused.
        was_offered = "without" in self.data or "without" in QueryDict(self.data.get("shown"))
        self.fields["without"].disabled = not was_offered and schemes.is_fixed(track)
        for name in track.options if task.scheme else ():
            self.fields[name].help_text = _("Only for COAE2011's measures. The others count them.")
        _keep_fields(
            self,
            project=not track.test_release_id,
            without=bool(parts),
            topics_file=task.has_topics,
            keep_neutral=task.has_marks,
            keep_implicit=task.has_marks and task.row_kind.has_targets,
        )
        self.initial = model_to_dict(track, ["name", "project", "without", *track.options])
        if track.training:
            self.initial["training"] = f"{track.training.project_id}:{track.training.number}"
        if track.release and not track.follows_releases:
            self.initial["release"] = track.release.number

    def values(self) -> dict[str, Any]:
        values = self.changes() | {"topics": self.topics()}
        values.pop("topics_file", None)
        if "training" in values:
            chosen = values["training"]
            values["training"] = tuple(map(int, chosen.split(":"))) if chosen else None
        if "project" in values:
            values["release"] = None
        return values


class JudgingForm(MembersForm):
    field_order = ["depth"]
    depth = form_field(
        Depth,
        "depth",
        label=_("Pool depth"),
        help_text=_(
            "How many of each run's top answers are pooled for each topic or, for words, "
            "each domain."
        ),
        required=True,
    )

    def __init__(self, request: UserRequest, track: Track) -> None:
        super().__init__(request)
        if track.task.pooled:
            self.initial["depth"] = judging.default_depth(track)
        else:
            del self.fields["depth"]
        if track.project_id:
            self.fields = {name: field for name, field in self.fields.items() if name == "depth"}
            return
        self.set_people(User.objects.exclude(teams__campaign=track.campaign_id))
        self.fields["annotators"].help_text = _("Members of this campaign's teams are not listed.")
        # The members who judge the campaign's last track are likely to judge this one.
        judged = track.campaign.tracks.exclude(project=None).order_by("project").last()
        if judged and judged.project:
            members = judged.project.members.filter(is_active=True)
            for role, name in members.values_list("role", "user__username"):
                self.initial.setdefault(f"{role}s", []).append(name)
            self.initial["calibration"] = judged.project.calibration


class DescriptionForm(Form):
    name = form_field(NewCampaign, "name", label=_("Name"))
    description = _markdown_field(
        "description", _("Description"), _("For the public page, in Markdown.")
    )


class NewCampaignForm(NewTracksForm, DescriptionForm):
    field_order = ["name", "description", *NewTracksForm.field_order, "topics_file"]
    deadline = _time_field(
        _("Deadline"),
        help_text=_("If left empty, the end of the 30th day from now."),
        required=False,
    )
    time_zone = forms.ChoiceField(label=_("Time zone"), initial=DEFAULT_TIME_ZONE)

    def __init__(self, request: UserRequest) -> None:
        super().__init__(request)
        self.set_choices("time_zone", ((name, name) for name in services.time_zones()))

    def values(self) -> dict[str, Any]:
        values = {name: self.cleaned_data[name] for name in ("name", "description", "time_zone")}
        if deadline := self.cleaned_data["deadline"]:
            typed = timezone.make_naive(deadline)
            values["deadline"] = typed.replace(tzinfo=ZoneInfo(values["time_zone"]))
        return values


class CampaignSettingsForm(EditForm, DescriptionForm):
    terms = _markdown_field(
        "terms",
        _("Data terms"),
        _("A team must accept them before it gets data, and again if they change."),
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        help_text=_("Deadlines are shown in this zone. Daily quotas restart at its midnight."),
    )
    takes_teams = forms.BooleanField(label=_("New teams may register"), required=False)

    def __init__(self, request: HttpRequest, campaign: Campaign) -> None:
        super().__init__(request)
        self.set_choices("time_zone", ((name, name) for name in services.time_zones()))
        self.initial = model_to_dict(campaign, list(self.fields))


class AnnouncementForm(Form):
    text = form_field(
        NewAnnouncement, "text", label=_("New announcement"), widget=forms.Textarea({"rows": 3})
    )


class CorrectionForm(Form):
    reason = form_field(
        NewCorrection,
        "reason",
        label=_("What was wrong"),
        help_text=_("Everyone can read this beside the results."),
        widget=forms.Textarea({"rows": 3}),
    )


class PhaseForm(EditForm):
    name = form_field(NewPhase, "name", label=_("Name"))
    opens_at = _time_field(_("Opens"))
    closes_at = _time_field(_("Deadline"))
    daily_quota = form_field(NewPhase, "daily_quota", label=_("Runs per day"), required=True)
    total_quota = form_field(
        NewPhase,
        "total_quota",
        label=_("Runs in total"),
        help_text=_("For each team in each track. Refused runs do not count."),
        required=True,
    )
    official_runs = form_field(
        NewPhase,
        "official_runs",
        label=_("Official runs"),
        help_text=_("How many of a team's runs are pooled and ranked."),
        required=True,
    )
    is_development = form_field(
        NewPhase,
        "is_development",
        label=_("Development phase"),
        help_text=_("Runs are scored at once, on the dev split of each track's training data."),
    )
    has_live_board = form_field(
        NewPhase, "has_live_board", label=_("Show a development phase's leaderboard to everyone")
    )

    def __init__(self, request: HttpRequest, phase: Phase) -> None:
        super().__init__(request)
        self.initial = model_to_dict(phase, list(self.fields))


class TeamForm(Form):
    name = form_field(
        NewTeam, "name", label=_("Team name"), help_text=_("It will be published with your scores.")
    )
    affiliation = form_field(NewTeam, "affiliation", label=_("Affiliation"))
    contact = form_field(
        NewTeam,
        "contact",
        label=_("Contact"),
        help_text=_("An e-mail address or phone number, which only the organizer sees."),
    )


class ExtensionForm(Form):
    team = forms.TypedChoiceField(label=_("Team"), coerce=int)
    phase = forms.TypedChoiceField(label=_("Phase"), coerce=int)
    closes_at = _time_field(
        _("Deadline"), help_text=_("Leave it empty to remove an extension."), required=False
    )

    def __init__(self, request: HttpRequest, campaign: Campaign) -> None:
        super().__init__(request)
        self.set_choices("team", campaign.teams.order_by("name").values_list("pk", "name"))
        self.set_choices("phase", campaign.phases.reverse().values_list("pk", "name"))
        self.initial["phase"] = phases.last_test_phase(campaign).pk


class RunUploadForm(Form):
    file = forms.FileField(label=_("Run"), help_text=_("In any format below, zipped or not."))
    name = form_field(
        NewRun, "name", label=_("Name"), help_text=_("The file's name, if left empty.")
    )
