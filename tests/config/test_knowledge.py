from typing import get_args

import pytest

from config.errors import UserError
from config.knowledge import OLDER_ROLES, load_knowledge
from orchestration.language.lexicon import expand, meanings
from orchestration.language.roles import Role


def site(tmp_path, text):
    (tmp_path / "site.yaml").write_text(text)
    return load_knowledge(tmp_path / "site.yaml")


def test_a_site_adds_an_alias_without_outdating_stored_rows(tmp_path):
    knowledge = site(tmp_path, "entities: {rpd: {aliases: [cabinet]}}")
    assert {"cabinet", "rpdname"} <= set(knowledge.entities["rpd"].aliases)
    assert knowledge.catalogue_version == load_knowledge().catalogue_version


def test_a_new_kind_changes_the_catalogue_version(tmp_path):
    knowledge = site(tmp_path, "kinds: {hot: {label: overheat, plural: overheats, patterns: [too hot]}}")
    assert knowledge.catalogue_version != load_knowledge().catalogue_version


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("entities: {rpd: {alias: [x]}}", "entities.rpd.alias"),
        ("kinds: {reboot: {patterns: ['(']}}", "not a regular expression"),
        ("entities: {rpd: {patterns: [node]}}", "exactly one (group)"),
        ("events: {1: {kind: nope, severity: error, text: x}}", "not under `kinds`"),
        ("vocabulary: {phrases: {cuont: [tot up]}}", "cuont is not one of the roles"),
        ("vocabulary: {zones: {Mars/Base: [mars]}}", "not a time zone"),
        ("entities: [", "not valid YAML"),
        ("- a list", "must be a mapping"),
    ],
)
def test_a_faulty_site_file_is_refused_with_the_cause(tmp_path, text, complaint):
    with pytest.raises(UserError) as error:
        site(tmp_path, text)
    assert complaint in str(error.value)


def test_no_shorthand_hides_a_time_zone():
    vocabulary = load_knowledge().vocabulary
    shorthand, zones = (
        {words for entries in part.values() for words in expand(entries)}
        for part in (vocabulary.spellings, vocabulary.zones)
    )
    assert shorthand & zones == set()


def test_no_shipped_phrase_has_two_meanings():
    seen = {}
    clashes = [
        (words, seen[words], meaning)
        for meaning, entries in meanings(load_knowledge())
        for words in expand(entries)
        if seen.setdefault(words, meaning) != meaning
    ]
    assert clashes == []


def test_every_role_in_the_vocabulary_is_one_that_the_reader_knows():
    keys = [*load_knowledge().vocabulary.phrases, *OLDER_ROLES.values()]
    assert {key.partition(".")[0] for key in keys} - set(get_args(Role)) == set()
