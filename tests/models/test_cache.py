"""The shared cache: private, bounded, and unreadable to someone who lacks the work."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from forensics_app.models.cache import ResultCache, cache_file, shared_cache
from forensics_app.models.prompt import Prompt, Recipe
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.paths import preferences_folder
from forensics_app.records.work import text_work
from tests.cases import forensics

MARKER = b"zanzibar"
WORDS = {"text": np.frombuffer(MARKER, "u1")}
WORK = text_work("A fox carries a lantern.")
posix = pytest.mark.skipif(sys.platform != "linux", reason="it reads modes and sets XDG folders")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FORENSICS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "cache"


def held(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def mode(path):
    return path.stat().st_mode & 0o777


def write_first_versions_cache(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE arrays (key TEXT PRIMARY KEY, value BLOB NOT NULL)")
        database.execute("INSERT INTO arrays VALUES ('hit', ?)", [MARKER * 5000])
    path.chmod(0o644)


def test_a_sealed_entry_opens_only_with_its_works_secret(folder):
    shared_cache().put("key", WORDS, WORK.secret)
    assert MARKER not in held(folder) and WORK.secret not in held(folder)
    cache = shared_cache()
    assert cache.get("key", text_work(WORK.text, "a copy").secret)["text"].tobytes() == MARKER
    for printed in (WORK.digest, WORK.sha256):
        assert cache.get("key", bytes.fromhex(printed)) is None
    assert cache.get("key") is None


def test_an_ignored_cache_finds_and_keeps_nothing():
    cache = ResultCache()
    cache.put_numbers({"old": 1})
    with cache.ignored():
        cache.put_numbers({"new": 2})
        assert cache.get_numbers(["old"]) == {}
    assert cache.get_numbers(["old", "new"]) == {"old": 1}


def test_an_altered_entry_is_a_miss():
    shared_cache().put("key", WORDS, WORK.secret)
    with closing(sqlite3.connect(cache_file())) as database, database:
        (value,) = database.execute("SELECT value FROM blobs").fetchone()
        database.execute("UPDATE blobs SET value = ?", [value[:-1] + bytes([value[-1] ^ 1])])
    assert shared_cache().get("key", WORK.secret) is None


def test_descriptions_are_recalled_but_their_tokens_are_not_in_the_file(tiny_model, folder):
    asked = [(Prompt(WORK, "Describe this."),)], Recipe(3, 6)
    (drawn,) = Toolkit(str(tiny_model)).describer.describe(*asked)
    assert not any(np.array(tokens, "i4").tobytes() in held(folder) for tokens in drawn)
    assert b"tokens.npy" not in held(folder)
    again = Toolkit(str(tiny_model)).describer
    again._load = pytest.fail
    assert again.describe(*asked) == [drawn]


def test_in_memory_it_needs_no_cipher():
    code = (
        "import sys; sys.modules['cryptography'] = sys.modules['platformdirs'] = None\n"
        "from forensics_app.models.cache import ResultCache\n"
        "cache = ResultCache(); cache.put('key', {'n': 7}, b'secret')\n"
        "print(cache.get('key', b'secret')['n'], cache.get('key', b'other'))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"7", b"None"]


@posix
def test_the_first_versions_cache_is_erased_and_made_private(tmp_path, monkeypatch):
    monkeypatch.delenv("FORENSICS_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    write_first_versions_cache(cache_file())
    cache_file().parent.chmod(0o755)
    shared_cache().put_numbers({"key": 1.5})
    assert MARKER not in held(tmp_path)
    assert (mode(cache_file().parent), mode(cache_file())) == (0o700, 0o600)
    assert shared_cache().get_numbers(["key"]) == {"key": 1.5}


@posix
@pytest.mark.parametrize(("exists", "expected"), [(True, 0o755), (False, 0o700)])
def test_a_users_own_folder_keeps_its_mode(folder, exists, expected):
    if exists:
        folder.mkdir()
        folder.chmod(0o755)
    shared_cache()
    assert (mode(folder), mode(cache_file())) == (expected, 0o600)


def test_what_was_used_longest_ago_goes_first(monkeypatch):
    monkeypatch.setenv("FORENSICS_CACHE_GB", "0.001")
    cache = shared_cache()
    for number in range(30):
        cache.put(str(number), {"vector": np.zeros(100_000, "u1")})
        assert cache.get("0")
        assert cache_file().stat().st_size <= 1e6
    kept = [number for number in range(30) if cache.get(str(number))]
    assert kept == [0, *range(kept[1], 30)] and len(kept) >= 8


def test_scores_are_bounded_too_and_a_use_is_remembered_by_the_next_process(monkeypatch):
    shared_cache().put_numbers({f"{n:040}": n for n in range(9000)})
    shared_cache().get_numbers([f"{0:040}"])
    monkeypatch.setenv("FORENSICS_CACHE_GB", "0.0002")
    kept = shared_cache().get_numbers([f"{n:040}" for n in (0, 1, 8999)])
    assert sorted(kept.values()) == [0, 8999]
    assert cache_file().stat().st_size <= 2e5


@pytest.mark.parametrize("value", ["ten", "-1", "nan", "inf"])
def test_a_limit_that_is_no_size_is_refused(monkeypatch, value):
    monkeypatch.setenv("FORENSICS_CACHE_GB", value)
    ran = forensics("cache")
    assert (ran.code, "set it to a number of gigabytes" in ran.err) == (1, True)


@posix
@pytest.mark.parametrize("state", ["sound", "first version", "damaged"])
def test_the_command_lists_and_clears(folder, tmp_path, state):
    write_first_versions_cache(cache_file())
    if state == "sound":
        ResultCache(cache_file()).put("key", WORDS)
    elif state == "damaged":
        cache_file().write_bytes(MARKER * 500)
    (folder / "mine.txt").write_text("The user's own.", "utf-8")
    (folder / "exports").mkdir()
    (folder / "exports" / "0123abcd").touch()
    preferences_folder().mkdir(parents=True)
    (preferences_folder() / "window.ini").write_bytes(b"recent=/%s.case\ntheme=dark\n" % MARKER)
    listed = {each["kind"]: each for each in forensics("cache", "--clear", "--json").json}
    assert (listed["results"]["path"], listed["results"]["limit"]) == (str(cache_file()), 10**10)
    assert listed["preferences"]["bytes"] == len(b"theme=dark\n")
    assert MARKER not in held(tmp_path) and (folder / "mine.txt").exists()
    assert not any((folder / "exports").iterdir())
    assert str(cache_file()) in forensics("cache").out
