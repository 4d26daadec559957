import re
import subprocess
import sys

from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from baobian.api.schema import build_schema
from tests.baobian.test_access import ROUTES


def test_the_schema_is_valid_and_has_every_call():
    schema = build_schema()
    assert not GENERATOR_STATS, "drf-spectacular had to guess: see its warnings"
    validate_schema(schema)
    calls = {"/" + re.sub(r"<(\w+)>", r"{\1}", each) for each in ROUTES if "api/v1/" in each}
    assert set(schema["paths"]) == calls


def test_every_call_has_a_summary_and_a_description():
    undescribed = [
        call["operationId"]
        for path in build_schema()["paths"].values()
        for call in path.values()
        if not (call["summary"] and call.get("description"))
    ]
    assert not undescribed


def test_a_web_worker_starts_without_the_schemas_machinery():
    code = "import sys, baobian.wsgi; sys.exit('drf_spectacular' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
