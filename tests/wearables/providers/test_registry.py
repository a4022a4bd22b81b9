"""What every source must hold to."""

import tomllib
from typing import get_args

import pytest
from django.urls import reverse
from django.utils.module_loading import import_string

from tests.support.commands import ROOT
from wearables.metrics import CATALOGUE
from wearables.models import Connection, Coverage
from wearables.models.people import LIMITS
from wearables.providers.base import Role
from wearables.providers.registry import SOURCES, providers


@pytest.mark.parametrize("path", [*SOURCES, "tests.support.toy.TOY"])
def test_a_source_is_described_whole(path):
    provider = import_string(path)

    assert provider.name.isidentifier()
    assert provider.name not in LIMITS
    assert len(provider.name) <= Connection._meta.get_field("provider").max_length
    assert provider.api or provider.files
    assert provider.relays in ("", *providers())
    assert len(provider.in_role("activities")) <= 1
    for name, collection in provider.collections.items():
        assert name == collection.name
        assert len(name) <= Coverage._meta.get_field("collection").max_length
        assert bool(collection.daily or collection.is_scored_here) == bool(collection.metrics)
        assert set(collection.metrics) <= set(CATALOGUE)
        assert bool(collection.row) == (collection.role in ("activities", "tags", "calendar"))
        assert collection.role != "nights" or collection.holds("total_h")
        assert collection.affects in ("", *provider.collections)
    if provider.api:
        assert reverse(f"connect_{provider.name}", args=[1]) == f"/athletes/1/connect/{provider.name}/"
        assert import_string(provider.api.command).help


@pytest.mark.parametrize("role", get_args(Role))
def test_no_two_sources_share_a_rank(role):
    ranks = [rank for each in providers().values() for rank in {collection.rank for collection in each.in_role(role)}]

    assert len(ranks) == len(set(ranks)) > 0


def test_each_source_has_its_own_folder_which_the_linter_guards():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    guarded = {module for each in contracts for module in each.get("protected_modules", ())}

    assert [f"wearables.providers.{name}.provider.{name.upper()}" for name in providers()] == SOURCES
    assert {f"wearables.providers.{name}" for name in providers()} <= guarded
