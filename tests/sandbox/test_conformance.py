"""The check against GitHub's schemas can fail, and the stand-in invents nothing."""

import json
from pathlib import Path

import pytest
from gidgethub.sansio import Event
from graphql import build_schema

from bot.github.manifest import EVENTS, PERMISSIONS
from bot.sandbox import graphql_api
from bot.service.events import _READERS, _REPOSITORY_READERS, deliveries_for
from tests.sandbox import conformance

pytestmark = pytest.mark.skipif(not conformance.IS_AVAILABLE, reason="run `make schemas`")
REVIEWS = "/api/v3/repos/a/b/pulls/1/reviews"


@pytest.mark.parametrize(
    ("path", "query", "body", "complaint"),
    [
        (REVIEWS + "s", {}, {}, "no such operation"),
        (REVIEWS, {"sort": "id"}, {}, "no such parameter"),
        (REVIEWS, {}, {"event": "SHOUT"}, "is not one of"),
        (REVIEWS, {}, {"comments": [{"body": "b"}]}, "'path' is a required"),
        (REVIEWS, {}, {"comments": [{"path": "p", "body": "b", "lines": 1}]}, "no such field"),
        ("/api/graphql", {}, {"query": "{ viewer { age } }", "variables": {}}, "'age'"),
        (
            "/api/graphql",
            {},
            {"query": "query($i: ID!) { node(id: $i) { id } }", "variables": {}},
            "$i",
        ),
    ],
)
def test_a_wrong_request_is_caught(path, query, body, complaint):
    [problem] = conformance.request_problems("POST", path, query, json.dumps(body))
    assert complaint in problem


def test_a_wrong_answer_or_event_is_caught():
    assert conformance.answer_problems("POST", REVIEWS, 201, b"{}")
    assert conformance.answer_problems("POST", REVIEWS, 200, b'{"id": "1"}')
    assert conformance.event_problems("pull_request", {"action": "opened", "invented": 1})


def test_the_stand_ins_graphql_schema_is_a_part_of_githubs():
    own = build_schema(Path(graphql_api.__file__).with_name("schema.graphql").read_text())
    for name, kind in own.type_map.items():
        real = conformance.graphql_schema().type_map[name]
        for field_name, field in getattr(kind, "fields", {}).items():
            assert str(field.type) == str(real.fields[field_name].type), (name, field_name)


def test_the_manifest_names_real_permissions_and_events():
    permissions = {key: each.level for key, each in PERMISSIONS.items()}
    schema = {"$ref": "#/components/schemas/app-permissions"}
    assert conformance.description("rest").problems(schema, permissions) == []
    webhooks = conformance.description("webhooks").document["webhooks"].values()
    assert set(EVENTS) <= {each["post"]["x-github"]["subcategory"] for each in webhooks}


def sparsest(webhooks, schemas, also=()):
    """A value that fits every schema, with only the required fields and null where allowed."""
    resolved = list(map(webhooks.resolved, schemas))
    for each in resolved:
        resolved += map(
            webhooks.resolved, each.get("allOf", each.get("oneOf", each.get("anyOf", []))[:1])
        )
    kinds = [each["type"] for each in resolved if "type" in each]
    choices = next((each["enum"] for each in resolved if "enum" in each), None)
    if all("null" in each for each in kinds) and None in (choices or [None]):
        return None
    if choices:
        return choices[0]
    kind = kinds[0] if isinstance(kinds[0], str) else next(k for k in kinds[0] if k != "null")
    if kind != "object":
        return {"string": "text", "integer": 1, "number": 1, "boolean": False, "array": []}[kind]
    fields = [each.get("properties", {}) for each in resolved]
    return {
        key: sparsest(webhooks, [each[key] for each in fields if key in each])
        for key in {*also, *(key for each in resolved for key in each.get("required", ()))}
    }


@pytest.mark.parametrize(("event", "action"), [*_READERS, *_REPOSITORY_READERS])
def test_the_sparsest_event_that_github_may_send_is_understood(event, action):
    webhooks = conformance.description("webhooks")
    schema = conformance.event_schema(webhooks, event, action)
    payload = sparsest(webhooks, [schema], also=("installation", "action"))
    assert webhooks.problems(schema, payload) == []
    deliveries = deliveries_for(Event(payload, event=event, delivery_id="guid"), now=0)
    assert all(each.installation_id == 1 for each in deliveries)


def test_every_event_that_the_app_subscribes_to_is_read():
    assert set(EVENTS) <= {event for event, _ in (*_READERS, *_REPOSITORY_READERS)}
