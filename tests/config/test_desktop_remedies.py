"""The bundle's user has no terminal, so no message that can reach them may name a command, a setting or a log."""

import ast
import re

import pytest
from django.template.loader import render_to_string

from config.cli import OVERVIEW
from tests.support.commands import ROOT
from wearables.models import Task
from wearables.people.athletes import add_athlete
from wearables.sync.worker import Worker
from wearables.tasks import performing

COMMANDS = "|".join(re.findall(r"(?m)^  (\w+) ", OVERVIEW))
NEEDS_A_TERMINAL = re.compile(
    rf"\bCOMMAND\b|manage\.sh|[Tt]erminal|(?:`|\b[Rr]un )(?:{COMMANDS})\b"
    r"|\b(?<!a )(?:doctor|rebuild|(?:ex|im)portdata)\b"
    r"|(?<![\w-])--[a-z]|\b[A-Z]{3,}(?:_[A-Z]{2,})+\b|\b(?:the|its|server's) logs?\b|operator (?:should|starts)"
)
# These say where to do it with no terminal.
WAYS_ROUND = re.compile("the extension's|a text editor")
ONLY_COMMANDS_SAY = re.compile(r"/(management|migrations|simulator|operations|backups)/|/command\.py$")
OUT_OF_REACH = {
    "config/cli.py": "the list of commands",
    "config/database.py": "answers a setting that the reader made",
    "config/settings.py": "the same",
    "config/environment.py:public_origin": "the bundle ignores it",
    "config/desktop/packing.py": "building the bundle",
    "config/serving/launcher.py": "the bundle takes a free port on loopback",
    "mcpgateway/local.py": "the stdio command",
    "mcpgateway/recipes.py:skill": "generates the skill's file",
    "mcpgateway/reference.py": "generates the docs",
    "oauthserver/instructions.py": "printed by commands",
    "oauthserver/tokens.py": "a reason for the log",
    "oauthserver/validator.py": "the same",
    "wearables/people/athletes.py:find_athlete": "for commands",
    "wearables/providers/oura/account.py:connect_sandbox": "for commands",
    "wearables/providers/oura/callback.py": "for commands",
    "wearables/providers/oura/oauth.py:acceptable_redirect": "the bundle is on localhost, which passes",
    "wearables/queries/remedies.py:connect_command": "only ever passed to `otherwise`",
    "wearables/storage/files.py": "files that commands write",
    "wearables/transfer/importing.py": "the bundle imports in the browser, which has its own words",
}


def said(node):
    """Each text that can be said in the bundle."""
    called = node.func if isinstance(node, ast.Call) else None
    name = getattr(getattr(called, "value", called), "id", "")
    children = list(ast.iter_child_nodes(node))
    if name == "unless_desktop":
        children = node.args[1:]
    elif name in ("otherwise", "logger") or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        return
    elif isinstance(node, ast.JoinedStr):
        yield "".join(each.value if isinstance(each, ast.Constant) else "{}" for each in children)
        children = [each for each in children if not isinstance(each, ast.Constant)]
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.Name) and node.id == "COMMAND" and isinstance(node.ctx, ast.Load):
        yield "our COMMAND"
    for child in children:
        yield from said(child)


def at_fault(texts):
    return [text for text in texts if " " in text and NEEDS_A_TERMINAL.search(text) and not WAYS_ROUND.search(text)]


@pytest.mark.parametrize(
    ("code", "is_caught"),
    [
        ('raise UserError(f"{who} failed: run rebuild.")', True),
        ('note = f"Use {COMMAND} sync"', True),
        ('note = "Set PUBLIC_URL to it."', True),
        ('note = unless_desktop("Wait.", "See the log.")', True),
        ('note = unless_desktop("See the log.", "Wait.")', False),
    ],
)
def test_the_search_finds_what_it_is_for(code, is_caught):
    assert bool(at_fault(said(ast.parse(code)))) == is_caught


def test_no_message_in_the_code_needs_a_terminal():
    found = {}
    for package in ("config", "mcpgateway", "oauthserver", "wearables"):
        for path in (ROOT / package).rglob("*.py"):
            name, code = path.relative_to(ROOT).as_posix(), path.read_text()
            if ONLY_COMMANDS_SAY.search(name) or name in OUT_OF_REACH:
                continue
            for part in ast.parse(code).body:
                if texts := at_fault(said(part)):
                    found.setdefault(f"{name}:{getattr(part, 'name', '')}", []).extend(texts)

    assert not "\n".join(f"{place} {texts}" for place, texts in found.items() if place not in OUT_OF_REACH)


def test_no_page_needs_a_terminal():
    found = []
    for path in (ROOT / "templates").rglob("*.html"):
        text = re.sub(r'{% unless_desktop "[^"]*"(.*?)%}', r"\1", path.read_text())
        # How other assistants are set up is theirs to say.
        lines = (line for line in text.splitlines() if not re.search("not is_desktop|(claude|codex) mcp add", line))
        found += at_fault(lines)

    assert found == []


@pytest.mark.parametrize(("is_desktop", "remedy"), [(True, "restart Claude Desktop."), (False, "the server's log has")])
def test_the_page_of_a_fault_has_a_remedy_for_its_reader(settings, is_desktop, remedy):
    settings.DESKTOP = is_desktop

    assert f"If it keeps happening, {remedy}" in render_to_string("500.html")


def test_a_restart_tries_a_failed_change_of_zone_again(transactional_db, settings, monkeypatch):
    settings.DESKTOP = True
    monkeypatch.setattr(Worker, "_loop", lambda self, step: None)
    failed = {"athlete": add_athlete("kim"), "state": Task.State.FAILED, "attempts": 5, "holder": "gone"}
    regroup, other = (Task.objects.create(kind=kind, **failed) for kind in (Task.Kind.REGROUP, Task.Kind.CLEAR))
    assert regroup.status.endswith("restart Claude Desktop, which tries again.")

    with Worker():
        performing.drain()

    assert dict(Task.objects.values_list("pk", "state")) == {regroup.pk: "done", other.pk: "failed"}
