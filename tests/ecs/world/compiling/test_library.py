"""Compiling and caching, in real processes, on a copy of the engine that has only two small kernels."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tidewright.ecs.world import kernels
from tidewright.ecs.world.compiling import cache, compiler

ROOT = Path(__file__).parents[4]
TOYS = """
from typing import NamedTuple
from tidewright.constants import GRAVITY
from tidewright.ecs.world.kernels import Array, Record, jitable, kernel, threaded

class Ball(Record):
    speed: float

class Scene(NamedTuple):
    balls: Array[Ball]
    seconds: float

@jitable
def gain(seconds):
    return GRAVITY * seconds

@kernel
def fall(scene: Scene) -> tuple[int, float]:
    if scene.seconds < 0:
        raise ValueError("backwards")
    scene.balls[0].speed += gain(scene.seconds)
    return len(scene.balls), scene.balls[0].speed

@threaded
def multiply_add(a: float, b: float, c: float) -> float:
    return a * b + c
"""
FALL = "print(tw.fall(tw.Scene(tw.Ball.zeros(3), 2.0)))"
COMPILING = "Compiling the engine's kernels"


class Install:
    def __init__(self, folder, users_cache):
        self.folder, self.users_cache = folder, users_cache
        self.package = folder / "tidewright"
        self.cache = self.package / "ecs/world/compiling/__pycache__" / cache.INSTALLED.name

    def start(self, script, **variables):
        variables |= dict.fromkeys(("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(self.users_cache))
        command = [sys.executable, "-c", f"import sys, tidewright as tw\n{script}"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=os.environ | variables, **pipes)

    def run(self, script=FALL, **variables):
        process = self.start(script, **variables)
        printed, errors = process.communicate()
        assert process.returncode == 0, errors
        return printed.strip(), errors

    def is_ready(self):
        script = "from tidewright.ecs.world.compiling import cache, compiler\n"
        return self.run(script + "print(bool(cache.read(compiler.current_key())))")[0] == "True"

    def copy(self, folder, users_cache):
        return Install(shutil.copytree(self.folder, folder), users_cache)

    def make_read_only(self):
        """A file in the folder's place stops even root."""
        shutil.rmtree(self.cache.parent)
        self.cache.parent.touch()
        return self


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    """By two processes at once, one of whose authors has settings of their own for numba."""
    install = Install(tmp_path_factory.mktemp("install"), tmp_path_factory.mktemp("cache"))
    world = install.package / "ecs/world"
    shutil.copytree(ROOT / "ecs/world/compiling", world / "compiling", ignore=lambda *_: ["__pycache__"])
    for name in ("kernels.py", "errors.py"):
        shutil.copy(ROOT / "ecs/world" / name, world)
    (install.package / "__init__.py").write_text("from tidewright.toys import *\n")
    (install.package / "toys.py").write_text(TOYS)
    (install.package / "constants.py").write_text("GRAVITY = 10.0\n")
    both = [install.start(FALL), install.start(FALL, NUMBA_DISABLE_JIT="1")]
    install.first_runs = [process.communicate() for process in both]
    return install


@pytest.fixture
def install(compiled, tmp_path):
    return compiled.copy(tmp_path / "install", tmp_path / "cache")


def test_two_first_uses_at_once_both_work_and_show_progress(compiled):
    assert [printed for printed, _ in compiled.first_runs] == ["(3, 20.0)\n"] * 2
    assert any(COMPILING in errors and "1 of 2" in errors for _, errors in compiled.first_runs)
    assert list(compiled.cache.parent.glob("*kernels*")) == [compiled.cache]


def test_cached_kernels_have_pythons_bits_and_errors_and_refuse_other_types(install):
    script = f"""
{FALL}
print(tw.multiply_add(1 + 2**-30, 1 - 2**-30, -1.0))  # fused, it would be -2**-60
import numpy
for scene in tw.Scene(tw.Ball.zeros(1), -1.0), tw.Scene(numpy.zeros(1), 1.0):
    try:
        tw.fall(scene)
    except Exception as error:
        print(type(error).__name__)
"""
    assert install.run(script) == ("(3, 20.0)\n0.0\nValueError\nTypeError", "")


def test_once_they_are_loaded_a_first_call_imports_nothing(install):
    script = f"""
from tidewright.ecs.world.compiling import library
library.load()
before = set(sys.modules)
{FALL}
print(tw.multiply_add(2, 3, True), set(sys.modules) - before)
"""
    assert install.run(script)[0] == "(3, 20.0)\n7.0 set()"


def test_a_kernel_is_linked_at_its_first_call_or_with_its_package(install):
    script = f"""
from tidewright.ecs.world.compiling import library
{FALL}
for package in "tidewright.toy", "tidewright.toys":
    library.load(package)
    print(*library.linker().linked)
"""
    fall, both = "tidewright.toys.fall", "tidewright.toys.fall tidewright.toys.multiply_add"
    assert install.run(script)[0].splitlines()[1:] == [fall, both]


def test_children_keep_to_their_own_kernels_and_then_help_the_slowest():
    first, second, third = compiler.share_out(list("abcdefghi"), 3)
    assert [next(second), next(second), next(third)] == list("deg")
    assert [next(second), next(second), next(first)] == list("fca")
    assert (list(first), list(second), list(third)) == (list("bih"), [], [])


@pytest.mark.slow
@pytest.mark.parametrize("lines", [(FALL, "mine()"), ("mine()", FALL)])
def test_an_authors_own_numba_keeps_its_settings(install, lines):
    script = """
def mine():
    import numba, numpy, os
    ones = numba.njit(lambda count: numpy.ones(count).sum() / count)
    codegen = ones.targetctx.codegen()
    print(ones(3), codegen.magic_tuple(), numba.config.CACHE_DIR, [n for n in os.environ if "NUMBA" in n])
    try:
        ones(0)
    except ZeroDivisionError:
        print("checked")
"""
    alone = install.run(script + "mine()")[0].splitlines()
    install.cache.unlink()
    together = install.run(script + "\n".join(lines))[0].splitlines()
    assert "checked" in alone and sorted(together) == sorted([*alone, "(3, 20.0)"])


def test_a_changed_constant_is_compiled_again_in_place_of_the_old_code(install):
    (install.package / "constants.py").write_text("GRAVITY = 1.5\n")
    printed, errors = install.run()
    assert printed == "(3, 3.0)" and COMPILING in errors
    assert list(install.cache.parent.glob("*kernels*")) == [install.cache]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-900], lambda data: data[:-900] + b"?" * 9 + data[-891:]],
    ids=["empty", "cut", "overwritten"],
)
def test_a_damaged_cache_is_not_used(damage, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "PLACES", [place := tmp_path / "one.kernels"])
    monkeypatch.setattr(cache, "USERS_FOLDER", tmp_path)
    code = bytes(range(256)) * 8
    assert cache.write(b"key", code)
    assert (cache.read(b"key"), cache.read(b"another")) == ((code, place), None)
    place.write_bytes(damage(place.read_bytes()))
    assert cache.read(b"key") is None


def test_read_only_installs_keep_a_cache_each_until_they_are_removed(compiled, tmp_path):
    def pretend_to_compile(name):
        install = compiled.copy(tmp_path / name, tmp_path / "cache").make_read_only()
        imports = "from tidewright.ecs.world.compiling import cache, compiler\n"
        install.run(imports + "assert cache.write(compiler.current_key(), b'code')")
        return install

    first, second = pretend_to_compile("first"), pretend_to_compile("second")
    shutil.rmtree(second.folder)
    third = pretend_to_compile("third")
    assert first.is_ready() and third.is_ready()
    assert len(list((tmp_path / "cache").rglob("*.kernels"))) == 2


def test_a_checkout_keeps_its_cache_when_its_copy_in_build_is_made_again(compiled, tmp_path):
    build = tmp_path / "checkout/build"
    place = build / "__editable__.tidewright-0.1.0-py3-none-any"
    imports = "from tidewright.ecs.world.compiling import cache, compiler\n"
    compiled.copy(place, tmp_path / "cache").run(imports + "cache.write(compiler.current_key(), b'code')")
    shutil.rmtree(build)
    again = compiled.copy(place, tmp_path / "cache")
    again.cache.unlink()
    assert again.is_ready()
    assert (tmp_path / "checkout" / again.cache.relative_to(again.package)).exists()


def test_children_start_in_the_engines_folder_with_no_window_and_their_errors_are_shown(install):
    install.cache.unlink()
    script = f"""
import subprocess
subprocess.CREATE_NO_WINDOW, start = 8, subprocess.Popen
def spy(*words, creationflags, **others):
    print(creationflags)
    return start(*words, **others)
subprocess.Popen = spy
open("tidewright/constants.py", "w").write("import os; raise OSError('in ' + os.path.basename(os.getcwd()))")
{FALL}
"""
    printed, errors = install.start(script).communicate()
    assert printed.split() == ["8"] * min(2, compiler.processors())
    assert 'constants.py", line 1' in errors
    assert errors.endswith("could not be compiled (exit status 1). OSError: in compiling\n")


def test_it_works_with_nowhere_to_write(install):
    install.make_read_only().users_cache.touch()
    printed, errors = install.run()
    assert printed == "(3, 20.0)" and "cannot be kept" in errors


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "said"),
    [("GRAVITY = 1.5", "have changed since this program began"), ("GRAVITY = {}", "could not be compiled")],
)
def test_an_edit_made_after_the_import_is_an_error_and_never_other_code(install, source, said):
    install.cache.unlink()
    process = install.start(f"open('tidewright/constants.py', 'w').write({source!r})\n{FALL}")
    printed, errors = process.communicate()
    assert (printed, install.cache.exists()) == ("", False) and said in errors


def test_a_kernel_from_outside_the_engine_leaves_the_engines_cache_alone():
    @kernels.kernel
    def twice(x: float) -> float:
        return 2 * x

    assert twice(1.5) == 3.0 and twice.name not in kernels.KERNELS


def test_importing_the_engine_finds_every_kernel_and_its_cache_without_numba():
    script = """
import sys, tidewright
from tidewright.ecs.world.compiling import library
assert library.prepare().ready and not {"numba", "llvmlite"} & set(sys.modules)
print(len(library.KERNELS))
"""
    sources = (file for top in ("app", "ecs", "scenes", "systems") for file in (ROOT / top).rglob("*.py"))
    written = sum(len(re.findall("\n@(kernel|threaded)\n", file.read_text("utf-8"))) for file in sources)
    assert int(subprocess.check_output([sys.executable, "-c", script])) == written
