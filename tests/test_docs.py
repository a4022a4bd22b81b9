import argparse
import json
import os
import re
import tomllib

import pytest
from django.core.management import get_commands, load_command_class
from packaging.requirements import Requirement

from config.cli import OVERVIEW
from mcpgateway import recipes, reference
from tests.support.commands import ROOT
from wearables.management.base import BaseCommand

OUR_COMMANDS = {
    name: app for name, app in get_commands().items() if app in ("config", "mcpgateway", "oauthserver", "wearables")
}


def assert_current(path, text):
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    assert path.read_text() == text, "Run with UPDATE_SNAPSHOTS=1 and read the diff."


def test_the_generated_pages_are_current():
    assert_current(ROOT / "docs/tools.md", reference.tools_page())
    assert_current(ROOT / "docs/metrics.md", reference.metrics_page())
    assert_current(ROOT / "skills/wearables/SKILL.md", recipes.skill())


def test_tool_schemas_match_their_snapshots(assistant):
    tools = assistant().request("tools/list")["result"]["tools"]
    folder = ROOT / "tests/mcpgateway/snapshots"

    for tool in tools:
        schema = re.sub(r"view-\w+\.html", "view-HASH.html", json.dumps(tool, indent=1, sort_keys=True))
        assert_current(folder / f"{tool['name']}.json", schema + "\n")
    assert {path.stem for path in folder.iterdir()} == {tool["name"] for tool in tools}


def test_every_setting_is_documented():
    source = "".join(path.read_text() for path in (ROOT / "config").glob("*.py"))
    names = set(re.findall(r'setting\(\s*"(?!WEARABLES_MCP_)([A-Z_]+)"', source))
    manual, example = (ROOT / "docs/settings.md").read_text(), (ROOT / ".env.example").read_text()

    assert "DATA_DIR" in names
    assert {name for name in names if f"`{name}`" not in manual or f"{name}=" not in example} == set()


def words_of(parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, subparser in action.choices.items():
                yield name
                yield from words_of(subparser)
        else:
            yield from action.option_strings


@pytest.mark.parametrize("name", sorted(OUR_COMMANDS))
def test_every_command_and_flag_is_documented(name):
    inherited = set(words_of(BaseCommand().create_parser("", name))) | {"--skip-checks"}
    command = load_command_class(OUR_COMMANDS[name], name)
    own = set(words_of(command.create_parser("", name))) - inherited if isinstance(command, BaseCommand) else set()
    rows = " ".join(line for line in (ROOT / "docs/commands.md").read_text().splitlines() if f"`{name}" in line)

    assert rows
    assert f"\n  {name} " in OVERVIEW
    assert {word for word in own if word not in rows} == set()


def test_links_between_pages_resolve():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]

    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_the_pinned_requirements_satisfy_the_project():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    runtime, development = (
        dict(re.findall(r"^([\w-]+)==(\S+)", (ROOT / name).read_text(), re.MULTILINE))
        for name in ("requirements.txt", "requirements-dev.txt")
    )

    assert runtime.items() <= development.items()
    for pins, wanted in ((runtime, project["dependencies"]), (development, project["optional-dependencies"]["dev"])):
        for requirement in map(Requirement, wanted):
            assert pins[requirement.name] in requirement.specifier
