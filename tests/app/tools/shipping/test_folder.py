"""What shipping does to an earlier output. The builds are stand-ins."""

import tempfile
from pathlib import Path

import pytest

import tidewright as tw
from tidewright.tools.shipping import folder

FIRST = {"bay": "1", "_internal/a.png": "a", "_internal/old/b.png": "b"}
SECOND = {"bay": "2", "_internal/a.png": "a"}


def fill(place, files):
    for name, content in files.items():
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        (place / name).write_text(content, encoding="utf-8")


def held(place):
    files = (path for path in place.rglob("*") if path.is_file() and path.name != folder.MANIFEST)
    return {path.relative_to(place).as_posix(): path.read_text(encoding="utf-8") for path in files}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "dist/bay"


def ship(out, files):
    fill(built := Path(tempfile.mkdtemp(dir=out.parents[1])), files)
    return " ".join(folder.replace(built, out))


def test_what_the_author_added_or_changed_outlasts_later_builds(out):
    assert ship(out, FIRST) == ""
    own = {"README.txt": "hi", "_internal/old/mod.png": "m", "_internal/a.png": "retouched", ".itch/x": ""}
    fill(out, own)
    (out / "mods").mkdir()
    for _ in range(2):
        assert "README.txt" in ship(out, SECOND)
        assert held(out) == SECOND | own and (out / "mods").is_dir()
    assert list(out.parent.iterdir()) == [out]


def test_what_only_the_earlier_build_had_goes(out):
    ship(out, FIRST)
    assert ship(out, SECOND) == "" and held(out) == SECOND and not (out / "_internal/old").exists()


@pytest.mark.parametrize(
    ("own", "new"),
    [
        ({"bay": "signed"}, {}),
        ({"notes": "mine"}, {"notes": "built"}),
        ({"notes": "mine"}, {"notes/a": "built"}),
        ({"_internal/old/mod.png": "mine"}, {"_internal/old": "built"}),
    ],
)
def test_a_clash_is_refused_by_name(out, own, new):
    ship(out, FIRST)
    fill(out, own)
    with pytest.raises(tw.InvalidValueError, match=f"{next(iter(own))}.*nothing was changed"):
        ship(out, SECOND | new)
    assert held(out) == FIRST | own and list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("mark", ["", '{"format": 1, "fil', "[]"])
def test_an_output_with_no_list_of_files_is_kept_whole(out, mark):
    old = FIRST | {"README.txt": "hi"}
    fill(out, old | {folder.MANIFEST: mark})
    assert "bay-before" in ship(out, SECOND)
    assert (held(out), held(out.with_name("bay-before"))) == (SECOND | {"README.txt": "hi"}, old)


@pytest.mark.parametrize("failing", ["bay", "new"])
def test_a_failure_while_swapping_leaves_the_earlier_output(out, monkeypatch, failing):
    def rename(path, target, real=Path.rename):
        if path.name == failing:
            raise PermissionError("in use")
        return real(path, target)

    ship(out, FIRST)
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(PermissionError):
        ship(out, SECOND)
    assert held(out) == FIRST and list(out.parent.iterdir()) == [out]


def test_the_working_folder_is_not_replaced(out, monkeypatch):
    ship(out, FIRST)
    monkeypatch.chdir(out / "_internal")
    with pytest.raises(tw.InvalidValueError, match="working folder"):
        folder.check_replaceable(out)
