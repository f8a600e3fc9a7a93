"""What set-up installs is what the product needs, and what the manual lists."""

import ast
import os
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import install
from forensics_app.models.hub import PUBLISHED
from forensics_app.records import paths
from tests.machines import give_program

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
FOR_USERS = [Requirement(line) for line in PROJECT["dependencies"] + EXTRAS["heic"] + EXTRAS["ray"]]


def test_every_library_that_the_product_imports_is_declared():
    imported = set()
    for path in (ROOT / "forensics_app").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    homes = metadata.packages_distributions()
    declared = {canonicalize_name(each.name) for each in FOR_USERS}
    undeclared = [
        module
        for module in imported - {*sys.stdlib_module_names, "forensics_app"}
        if not declared & set(map(canonicalize_name, homes.get(module, [module])))
    ]
    assert undeclared == []


def test_every_declared_library_is_pinned_to_a_version_that_it_allows():
    lines = install.PINS.read_text("utf-8").splitlines()
    pairs = (line.split("==") for line in lines if not line.startswith("#"))
    pins = {canonicalize_name(name): version for name, version in pairs}
    for each in [*FOR_USERS, *map(Requirement, EXTRAS["dev"])]:
        assert pins[canonicalize_name(each.name)] in each.specifier


def test_the_manual_gives_a_licence_for_every_library_and_model():
    page = (ROOT / "docs" / "licences.md").read_text("utf-8").lower()
    names = [*(each.name for each in FOR_USERS), *PUBLISHED]
    assert [name for name in names if name.lower() not in page] == []


def test_the_script_starts_with_no_library_installed(tmp_path):
    command = [sys.executable, "-S", "-E", ROOT / "install.py", "--help"]
    assert b"--no-demo" in subprocess.check_output(command, cwd=tmp_path)


@pytest.mark.parametrize("user", [0, 1000])
def test_missing_system_libraries_are_installed_or_named(user, tmp_path, monkeypatch, capsys):
    log = tmp_path / "asked"
    give_program(
        tmp_path / "apt-get", f"import sys; print(*sys.argv, file=open({str(log)!r}, 'a'))"
    )
    (tmp_path / "env").symlink_to("/usr/bin/env")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setattr(install, "is_installed", lambda package: package != "libxcb-cursor0")
    install.install_system_libraries()
    assert log.exists() == (user == 0)
    said = capsys.readouterr().out if user else log.read_text()
    assert "install -y -qq --no-install-recommends libxcb-cursor0\n" in said


@pytest.mark.parametrize(
    ("system", "variable", "folder"),
    [
        ("win32", "WEASYPRINT_DLL_DIRECTORIES", "Library/bin"),
        ("darwin", "DYLD_FALLBACK_LIBRARY_PATH", "lib"),
    ],
)
def test_pango_is_sought_beside_python_unless_the_user_names_its_place(
    system, variable, folder, tmp_path, monkeypatch
):
    (tmp_path / folder).mkdir(parents=True)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(sys, "base_prefix", str(tmp_path))
        patch.setattr(os, "environ", unset := {})
        paths.reveal_pango()
        patch.setattr(os, "environ", chosen := {variable: "mine"})
        paths.reveal_pango()
    assert unset[variable].startswith(str(tmp_path / folder))
    assert chosen == {variable: "mine"}


def test_on_windows_a_conda_environment_is_on_path_without_being_activated(tmp_path):
    """Simulated. cffi and `find_program` both search PATH, which child processes inherit."""
    for folder in ("Library/bin", "share/tessdata"):
        (tmp_path / folder).mkdir(parents=True)
    code = (
        "import os, pathlib, pkgutil, subprocess, sys, typing\n"
        "real, sys.platform, sys.base_prefix = sys.platform, 'win32', sys.argv[1]\n"
        "import forensics_app\n"
        "sys.platform = real\n"
        'child = \'import os; print(os.environ["PATH"]); print(os.environ["TESSDATA_PREFIX"])\'\n'
        "subprocess.run([sys.executable, '-c', child])"
    )
    environment = {key: value for key, value in os.environ.items() if key != "TESSDATA_PREFIX"}
    command = [sys.executable, "-c", code, tmp_path]
    said = subprocess.check_output(command, env=environment | {"PATH": "other"}, text=True)
    path = f"{tmp_path / 'Library' / 'bin'}{os.pathsep}other"
    assert said.splitlines() == [path, str(tmp_path / "share" / "tessdata")]


@pytest.mark.parametrize(
    ("card", "installed", "wanted"),
    [
        ("RTX 4090, 8.9, 580.65", "None", "cu130"),
        ("RTX 4090, 8.9, 580.65", "13.0", None),
        ("RTX 4090, 8.9, 550.54", "13.0", "cu126"),
        ("GTX 1080, 6.1, 580.65", "13.0", "cu126"),
        ("Tesla K80, 3.7, 470.82", "13.0", None),
        ("A card, [N/A], 470.82", "None", None),
    ],
)
def test_torchs_build_suits_the_card_and_failing_to_get_it_stops_nothing(
    card, installed, wanted, tmp_path, monkeypatch, capfd
):
    give_program(tmp_path / "nvidia-smi", f"print({card!r})")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(install, "PYTHON", give_program(tmp_path / "py", f"print({installed!r})"))
    pip = give_program(tmp_path / "pip", "import sys; print(*sys.argv); sys.exit(1)")
    install.install_cuda_build((pip,))
    said = capfd.readouterr().out
    assert (f"+{wanted} --extra" in said and "run on the CPU" in said) if wanted else not said
