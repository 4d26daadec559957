from django.urls import include, path

from analysis.llm import api, views

_pages = [
    path("llm/", views.llm, name="llm"),
    path("llm/consent/", views.consent, name="llm-consent"),
    path("llm/trials/", views.start_trial, name="llm-trials"),
    path("llm/trials/<id:trial_id>/", views.trial, name="trial"),
    path("failures/", views.failures, name="failures"),
]
_api = [
    path("llm/", api.llm),
    path("llm/consent/", api.consent),
    path("llm/trials/", api.trials),
    path("llm/trials/<id:trial_id>/", api.trial),
    path("failures/", api.failures),
]

urlpatterns = [
    path("projects/<id:project_id>/", include(_pages)),
    path("api/v1/projects/<id:project_id>/", include(_api)),
]
