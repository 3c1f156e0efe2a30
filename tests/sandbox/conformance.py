"""Checks what passes through the stand-in against GitHub's published schemas (`make schemas`).

The App's requests must be valid in full. The stand-in's answers and events leave out the fields
that nobody reads, but each field that they do have must exist there, with that type.
"""

import json
import os
import re
from functools import cache
from pathlib import Path

from graphql import build_schema, parse, validate
from graphql.execution.values import get_variable_values
from jsonschema import Draft202012Validator
from openapi_schema_validator import OAS30Validator

from bot.github.api import USER_AGENT
from bot.sandbox.site import API_PREFIX

FOLDER = Path(__file__).parents[2] / ".venv/github-schemas"
IS_AVAILABLE = (
    FOLDER / "schema.graphql"
).exists() or "SUPERPATTERN_TESTS_NEED_SCHEMAS" in os.environ


class Description:
    """An OpenAPI document."""

    def __init__(self, document, validator):
        self.document, self._validator = document, validator

    def resolved(self, schema):
        while "$ref" in schema:
            _, _, kind, name = schema["$ref"].split("/")
            schema = self.document["components"][kind][name]
        return schema

    def problems(self, schema, value):
        validator = self._validator({**schema, "components": self.document["components"]})
        errors = (
            f"{error.json_path}: {error.message[:200]}" for error in validator.iter_errors(value)
        )
        return [*errors, *self._unknown_keys([schema], value, "$")]

    def branches(self, schema):
        yield (schema := self.resolved(schema))
        for keyword in ("allOf", "anyOf", "oneOf"):
            for each in schema.get(keyword, ()):
                yield from self.branches(each)

    def _unknown_keys(self, schemas, value, path):
        branches = [branch for schema in schemas for branch in self.branches(schema)]
        if isinstance(value, list):
            for item in value:
                items = [each["items"] for each in branches if "items" in each]
                yield from self._unknown_keys(items, item, f"{path}[]")
        elif isinstance(value, dict):
            is_open = any(each.get("additionalProperties") for each in branches)
            for key, item in value.items():
                known = [b["properties"][key] for b in branches if key in b.get("properties", ())]
                if known:
                    yield from self._unknown_keys(known, item, f"{path}.{key}")
                elif not is_open:
                    yield f"{path}.{key}: no such field"


def _with_nothing_required(schema):
    if isinstance(schema.get("required"), list):
        del schema["required"]
    if "oneOf" in schema:  # without their required fields, the alternatives overlap
        schema["anyOf"] = schema.pop("oneOf")
    return schema


@cache
def description(name, is_partial=False):
    hook = _with_nothing_required if is_partial else None
    document = json.loads((FOLDER / f"{name}.json").read_text(), object_hook=hook)
    return Description(document, OAS30Validator if name == "rest" else Draft202012Validator)


@cache
def graphql_schema():
    return build_schema((FOLDER / "schema.graphql").read_text(), assume_valid=True)


@cache
def _templates():
    """The most literal first. Branch names and comparisons may hold slashes."""
    paths = sorted(description("rest").document["paths"], key=lambda path: path.count("{"))
    return [
        (re.sub(r"\{\w+\}", "[^/]+", re.sub(r"\{(branch|basehead)\}$", ".+", path)), path)
        for path in paths
    ]


@cache
def _template_of(method, path):
    paths = description("rest").document["paths"]
    fitting = (
        each for regex, each in _templates() if method in paths[each] and re.fullmatch(regex, path)
    )
    return next(fitting, None)


def _json_schema(body):
    return body["content"]["application/json"]["schema"]


def request_problems(method, path, query, body):
    if path == "/api/graphql":
        asked = json.loads(body)
        return _graphql_problems(asked["query"], asked["variables"])
    rest, method = description("rest"), method.lower()
    if not (template := _template_of(method, path.removeprefix(API_PREFIX))):
        return ["no such operation"]
    operation = rest.document["paths"][template][method]
    parameters = {
        p["name"]: p["schema"] for p in map(rest.resolved, operation.get("parameters", ()))
    }
    problems = [f"{name}: no such parameter" for name in query if name not in parameters]
    for name in query.keys() & parameters.keys():
        is_number = rest.resolved(parameters[name]).get("type") == "integer"
        problems += rest.problems(parameters[name], int(query[name]) if is_number else query[name])
    if body or operation.get("requestBody", {}).get("required"):
        problems += rest.problems(_json_schema(operation["requestBody"]), json.loads(body or "0"))
    return problems


@cache
def _document_problems(query):
    return [error.message for error in validate(graphql_schema(), parse(query))]


def _graphql_problems(query, variables):
    declared = parse(query).definitions[0].variable_definitions or ()
    values = get_variable_values(graphql_schema(), declared, variables)
    return _document_problems(query) + [e.message for e in values if isinstance(values, list)]


def answer_problems(method, path, status, body):
    rest, method = description("rest", is_partial=True), method.lower()
    if not (template := _template_of(method, path.removeprefix(API_PREFIX))):
        return []
    answers = rest.document["paths"][template][method]["responses"]
    if str(status) not in answers:
        return [f"it does not answer {status}"]
    return rest.problems(_json_schema(rest.resolved(answers[str(status)])), _loaded(body))


def _loaded(text):
    """A deleted fork's `repo` is null, which only some of the schemas admit."""
    return json.loads(text.replace(b', "repo": null', b""))


def event_schema(webhooks, event, action):
    name = f"{event}-{action}".replace("_", "-")
    return _json_schema(webhooks.document["webhooks"][name]["post"]["requestBody"])


def event_problems(event, payload):
    webhooks = description("webhooks", is_partial=True)
    return webhooks.problems(
        event_schema(webhooks, event, payload["action"]), _loaded(json.dumps(payload).encode())
    )


class Inspector:
    """Notes every exchange with the App, and checks them afterwards."""

    def __init__(self, github):
        self.github = github
        self.requests, self._answers = [], []
        github.around_every_request.append(self._note)

    async def _note(self, request, handler):
        if request.headers.get("user-agent") != USER_AGENT:
            return await handler(request)
        self.requests.append((request.method, request.path, request.query, await request.read()))
        response = await handler(request)
        self._answers.append((request.method, request.path, response.status, response.body))
        return response

    def problems(self):
        jobs = [each for each in self.github.webhooks.log if each.summary["status_code"] == 202]
        return sorted(
            {f"request {r[0]} {r[1]}: {p}" for r in self.requests for p in request_problems(*r)}
            | {
                f"answer {a[0]} {a[1]}: {p}"
                for a in set(self._answers)
                for p in answer_problems(*a)
            }
            | {
                f"event {each.summary['event']}: {problem}"
                for each in jobs
                for problem in event_problems(each.summary["event"], each.payload)
            }
        )
