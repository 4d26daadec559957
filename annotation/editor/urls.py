from django.urls import include, path

from annotation.editor import views
from annotation.editor.api import history, items, questions

_api = [
    path("assignments/<id:assignment_id>/answer/", items.answer),
    path("assignments/<id:assignment_id>/skip/", items.skip),
    path("assignments/<id:assignment_id>/", history.assignment),
    path("assignments/<id:assignment_id>/document/", history.document),
    path("assignments/<id:assignment_id>/question/", questions.ask),
    path("projects/<id:project_id>/next/", items.next_item),
    path("projects/<id:project_id>/me/", history.summary),
    path("projects/<id:project_id>/me/answers/", history.history),
    path("projects/<id:project_id>/words/", items.words),
    path("projects/<id:project_id>/questions/", questions.questions),
    path("questions/<id:question_id>/reply/", questions.reply),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("projects/<id:project_id>/label/", views.editor, name="editor"),
    path("projects/<id:project_id>/questions/", views.questions, name="questions"),
    path("questions/<id:question_id>/reply/", views.reply, name="question-reply"),
]
