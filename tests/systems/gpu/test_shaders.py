"""The shaders rely on nothing that OpenGL leaves undefined."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).parents[3]
NUMBER = r"\s*(-?[\d.]+)\s*"


def test_no_smoothstep_is_written_with_its_edges_reversed():
    files = [*ROOT.glob("shaders/**/*.glsl"), *ROOT.glob("scenes/**/*.glsl"), *ROOT.glob("docs/*/*.md")]
    calls = [
        (file.name, float(low), float(high))
        for file in files
        for low, high in re.findall(rf"smoothstep\({NUMBER},{NUMBER},", file.read_text(encoding="utf-8"))
    ]
    assert len(calls) > 30
    assert [call for call in calls if call[1] >= call[2]] == []


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drivers")
    for manner in ("kind", "cruel"):
        subprocess.run(
            [sys.executable, Path(__file__).with_name("undefined.py"), manner, folder / manner], check=True
        )
    return folder / "kind", folder / "cruel"


@pytest.mark.slow
def test_a_driver_that_does_its_worst_with_the_undefined_changes_nothing(drawn):
    kind, cruel = drawn
    assert (kind / "hashes.json").read_bytes() == (cruel / "hashes.json").read_bytes()
    changed = set()
    for file in kind.glob("*.png"):
        first, second = (np.array(Image.open(folder / file.name), int) for folder in drawn)
        if np.abs(first - second).max() > 2:
            changed.add(file.stem)
    assert changed == {"wrong-0", "wrong-1", "wrong-2"}  # the one shader that is wrong on purpose


@pytest.mark.slow
def test_the_reference_compiler_accepts_every_shader(drawn):
    validator = shutil.which("glslangValidator")
    assert validator, "install glslang-tools"
    sources = sorted((drawn[0] / "sources").iterdir())
    assert {file.suffix for file in sources} == {".vert", ".frag", ".comp"}
    for file in sources:
        text = file.read_text(encoding="utf-8")
        # Only some compilers take a macro that is not defined as 0.
        conditions = " ".join(re.findall(r"^#(?:el)?if (.*)", text, re.M))
        tested = set(re.findall(r"(?<!defined\()\b[A-Z]\w+", conditions))
        assert tested <= set(re.findall(r"^#define (\w+)", text, re.M)), file
        done = subprocess.run([validator, file], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
    print(f"{len(sources)} shaders are valid.")
