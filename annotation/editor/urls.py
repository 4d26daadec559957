from django.urls import include, path

from annotation.editor import api, views

_api = [
    path("assignments/<id:assignment_id>/answer/", api.answer),
    path("assignments/<id:assignment_id>/skip/", api.skip),
    path("assignments/<id:assignment_id>/", api.assignment),
    path("assignments/<id:assignment_id>/document/", api.document),
    path("assignments/<id:assignment_id>/question/", api.ask),
    path("projects/<id:project_id>/next/", api.next_item),
    path("projects/<id:project_id>/me/", api.summary),
    path("projects/<id:project_id>/me/answers/", api.history),
    path("projects/<id:project_id>/words/", api.words),
    path("projects/<id:project_id>/questions/", api.questions),
    path("questions/<id:question_id>/reply/", api.reply),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("projects/<id:project_id>/label/", views.editor, name="editor"),
    path("projects/<id:project_id>/questions/", views.questions, name="questions"),
    path("questions/<id:question_id>/reply/", views.reply, name="question-reply"),
]
