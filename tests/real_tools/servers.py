"""Label Studio and doccano themselves, on loopback, with no telemetry or version check."""

import io
import os
import re
import signal
import subprocess
import zipfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest
import requests

from tests import PASSWORD
from tests.server import free_port, wait_for


class Tool:
    """`variable` names its virtual environment, and `package` holds its Django project."""

    variable = package = ""

    def __init__(self, home):
        if not os.environ.get(self.variable):
            pytest.skip(f"Set {self.variable} to the tool's virtual environment.")
        self.home, self.place = home, Path(os.environ[self.variable])
        [self.folder] = self.place.glob(f"lib/python*/site-packages/{self.package}")
        self.address = f"127.0.0.1:{free_port()}"
        self.url, self.session = f"http://{self.address}", requests.Session()
        self.session.trust_env = False
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home), **self.settings()}

    def __call__(self, method, path, **more):
        headers = {"X-CSRFToken": self.session.cookies.get("csrftoken", "")}
        reply = self.session.request(
            method, self.url + path, headers=headers, allow_redirects=False, timeout=120, **more
        )
        assert reply.status_code < 400, reply.text[:1000]
        return reply

    @contextmanager
    def running(self):
        with ExitStack() as self.stack:
            self.log = self.stack.enter_context((self.home / "log").open("w"))
            self.start()
            yield self

    def spawn(self, program, *arguments):
        process = subprocess.Popen(
            [self.place / "bin" / program, *arguments],
            cwd=self.folder,
            env=self.env,
            stdout=self.log,
            stderr=self.log,
            start_new_session=True,
        )
        self.stack.callback(stop, process)
        return process

    def run(self, *command):
        assert self.spawn(*command).wait(900) == 0, (self.home / "log").read_text()[-2000:]

    def serve(self, application):
        server = self.spawn("gunicorn", application, "-b", self.address, "-t", "300", "--threads=4")

        def is_up():
            assert server.poll() is None, (self.home / "log").read_text()[-2000:]
            with suppress(requests.ConnectionError):
                return self("GET", "/") is not None

        wait_for(is_up, 300)


def stop(process):
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


class LabelStudio(Tool):
    variable, package = "BAOBIAN_LABEL_STUDIO", "label_studio"

    def settings(self):
        return {
            **dict.fromkeys(("COLLECT_ANALYTICS", "LATEST_VERSION_CHECK", "DEBUG"), "false"),
            **dict.fromkeys(("SENTRY_DSN", "FRONTEND_SENTRY_DSN"), ""),
            "FEATURE_FLAGS_OFFLINE": "true",
            "LOG_LEVEL": "WARNING",
            "LABEL_STUDIO_BASE_DATA_DIR": str(self.home),
            "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
        }

    def start(self):
        self.run("python", "manage.py", "migrate")
        self.serve("core.wsgi:application")
        page = self("GET", "/user/signup/").text
        token = re.search(r'name="csrfmiddlewaretoken" value="([^"]+)"', page)[1]
        form = {"email": "admin@example.com", "password": PASSWORD, "csrfmiddlewaretoken": token}
        self("POST", "/user/signup/", data=form)

    def load(self, content):
        """A new project, from Baobian's zip."""
        archive = zipfile.ZipFile(io.BytesIO(content))
        body = {"title": "test", "label_config": archive.read("labeling-config.xml").decode()}
        project = self("POST", "/api/projects/", json=body).json()["id"]
        path = f"/api/projects/{project}"
        self("POST", f"{path}/import", files={"file": ("tasks.json", archive.read("tasks.json"))})
        # It now checks the config against every control and label that the tasks use.
        self("POST", f"{path}/validate/", json=body)
        return project

    def export(self, project, format="JSON"):
        query = f"exportType={format}&download_all_tasks=true"
        return self("GET", f"/api/projects/{project}/export?{query}").content


class Doccano(Tool):
    variable, package = "BAOBIAN_DOCCANO", "backend"

    def settings(self):
        return {
            "DJANGO_SETTINGS_MODULE": "config.settings.production",
            "STANDALONE": "True",
            "DEBUG": "False",
            "DOCCANO_HOME": str(self.home),
            "MEDIA_ROOT": str(self.home / "media"),
            "DATABASE_URL": f"sqlite:///{self.home}/db.sqlite3",
        }

    def start(self):
        self.run("doccano", "init")
        self.run("doccano", "createuser", "--username", "admin", "--password", PASSWORD)
        self.spawn("doccano", "task", "--concurrency", "1")
        # Otherwise the worker and the server race to make the broker's tables.
        wait_for(lambda: " ready." in (self.home / "log").read_text(), 300)
        # Its own `webserver` listens on every interface.
        self.serve("config.wsgi:application")
        self("POST", "/v1/auth/login/", json={"username": "admin", "password": PASSWORD})

    def load(self, content, task):
        """A new project's path. `task` is the type of project, or `RelationExtraction`."""
        body = {"name": "test", "description": "test", "project_type": task}
        if task == "DocumentClassification":
            body["resourcetype"] = "TextClassificationProject"
        else:
            body |= {"project_type": "SequenceLabeling", "resourcetype": "SequenceLabelingProject"}
            body |= {"use_relation": task == "RelationExtraction", "allow_overlapping": True}
        path = f"/v1/projects/{self('POST', '/v1/projects', json=body).json()['id']}"
        upload = self("POST", "/v1/fp/process/", files={"filepond": ("a.jsonl", content)}).text
        # What its import page sends by default.
        body = {} if task == "RelationExtraction" else {"encoding": "utf_8"}
        self.finish(
            f"{path}/upload", body | {"format": "JSONL", "task": task, "uploadIds": [upload]}
        )
        return path

    def finish(self, path, body):
        task = self("POST", path, json=body).json()["task_id"]

        def status():
            return (found := self("GET", f"/v1/tasks/status/{task}").json())["ready"] and found

        ended = wait_for(status, 180)
        assert not ended["error"], ended
        assert not (isinstance(ended["result"], dict) and ended["result"]["error"]), ended
        return task

    def export(self, path):
        task = self.finish(f"{path}/download", {"format": "JSONL"})
        return self("GET", f"{path}/download?taskId={task}").content

    def example(self, path, key):
        found = self("GET", f"{path}/examples?limit=100").json()["results"]
        return next(f"{path}/examples/{e['id']}" for e in found if e["meta"]["id"] == key)

    def type_named(self, path, group, name):
        found = self("GET", f"{path}/{group}-types").json()
        return next(each["id"] for each in found if each["text"] == name)
