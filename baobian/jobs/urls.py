from django.urls import path

from baobian.jobs import api, views

urlpatterns = [
    path("api/v1/jobs/<id:job_id>/", api.job, name="api-job"),
    path("api/v1/jobs/<id:job_id>/cancel/", api.cancel),
    path("jobs/<id:job_id>/", views.job_page, name="job"),
    path("jobs/<id:job_id>/cancel/", views.cancel, name="cancel-job"),
]
