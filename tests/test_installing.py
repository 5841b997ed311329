"""Installing on a laptop that has no compiler, and perhaps too old a Python."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[1]
MAKEFILE = ROOT / "Makefile"
NEWEST_PYTHON = re.search(r"NEWEST_PYTHON \?= (\S+)", MAKEFILE.read_text(encoding="utf-8"))[1]


@pytest.mark.parametrize("system", ["pc-windows-msvc", "apple-darwin"])
@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
def test_every_required_package_has_a_wheel_for_the_newest_python(processor, system):
    """uv reads only the packages' descriptions, and applies their markers for that system."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    required = settings["build-system"]["requires"] + settings["project"]["dependencies"]
    target = ["--python-version", NEWEST_PYTHON, "--python-platform", f"{processor}-{system}"]
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--only-binary=:all:", *target]
    command += ["--python", sys.executable, "--no-python-downloads"]
    done = subprocess.run(command, input="\n".join(required), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert ("winloop==" in done.stdout) == ("windows" in system)


def test_make_passes_over_an_old_python_and_replaces_its_venv(tmp_path):
    programs = tmp_path / "programs"
    for old in (programs / "python3", tmp_path / ".venv/bin/python"):
        old.parent.mkdir(parents=True)
        old.write_text("#!/bin/sh\nexit 1\n")  # as Python 3.9 answers the check of its version
        old.chmod(0o755)
    (programs / "echo").symlink_to(shutil.which("echo"))

    def make(*arguments):
        command = [shutil.which("make"), "-f", MAKEFILE, "SOURCES=", *arguments]
        only_these = {"PATH": os.fspath(programs)}
        return subprocess.run(command, cwd=tmp_path, env=only_these, capture_output=True, text=True)

    refused = make("run")
    assert refused.returncode != 0
    assert "needs Python 3.11 or later" in refused.stderr
    (programs / "python3.12").symlink_to(sys.executable)
    assert '"python3.12" -m venv --clear .venv' in make("--dry-run", "run").stdout
