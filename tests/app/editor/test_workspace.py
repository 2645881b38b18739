"""The history, saving and recovery, against other programs and a disk that fails."""

import errno
import shutil
from pathlib import Path

import pytest

from tidewright.ecs.files.drafts import draft_or
from tidewright.ecs.files.text import SceneError
from tidewright.editor.files.recovery import INDEX
from tidewright.editor.files.workspace import Workspace


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path.resolve() / "río 河").mkdir()
    (folder / "main.toml").write_bytes(b"scene")
    (folder / "boat.py").write_bytes(b"script")
    return folder


@pytest.fixture
def opened():
    """Opening another closes the last, as a kill would."""
    spaces = []

    def open_workspace(folder):
        for space in spaces:
            space.close()
        spaces.append(Workspace(folder, [folder / "main.toml"]))
        return spaces[-1]

    yield open_workspace
    spaces[-1].close()


def fill_disk(monkeypatch, is_full):
    write = Path.write_bytes

    def write_bytes(file, data):
        if is_full(file):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(file, data)

    monkeypatch.setattr(Path, "write_bytes", write_bytes)


def test_undo_never_takes_back_what_was_written_in_the_text_editor(opened, folder):
    space, scene, script = opened(folder), folder / "main.toml", folder / "boat.py"
    space.edit("Connect", {scene: b"scene, connected", script: b"script, stub"})
    space.save()
    script.write_bytes(b"an hour's work")
    space.notice([script])
    assert space.undo().label == "Connect" and not space.done
    space.save()
    assert (scene.read_bytes(), script.read_bytes()) == (b"scene", b"an hour's work")


def test_undoing_a_saved_new_file_leaves_it_in_sight(opened, folder):
    space, bed = opened(folder), folder / "bed.png"
    space.edit("Dig", {bed: b"one"})
    space.edit("Dig", {bed: b"one, two"})
    space.save()
    space.undo(), space.undo()
    assert space.read(bed) == bed.read_bytes() and not space.unsaved
    space.redo()
    assert space.read(bed) == draft_or(bed).read_bytes() == b"one"
    space.redo()
    assert space.read(bed) == b"one, two" and not space.unsaved


def test_a_save_that_cannot_write_one_file_writes_none(opened, folder, monkeypatch):
    space, scene, script = opened(folder), folder / "main.toml", folder / "boat.py"
    space.edit("Connect", {scene: b"new scene", script: b"new script"})
    scene.chmod(0o444)
    with pytest.raises(SceneError, match=r"main\.toml cannot be written \(it is read-only"):
        space.save()
    scene.chmod(0o644)
    for suffix in (".toml", ".py"):
        with monkeypatch.context() as patch, pytest.raises(SceneError, match="No space"):
            fill_disk(patch, lambda file, suffix=suffix: file.parent == folder and suffix in file.name)
            space.save()
    assert sorted(file.read_bytes() for file in folder.iterdir()) == [b"scene", b"script"]
    assert set(opened(folder).unsaved) == {scene, script}


def test_a_full_or_missing_data_folder_does_not_stop_a_save(opened, folder, monkeypatch):
    space, scene = opened(folder), folder / "main.toml"
    shutil.rmtree(space.recovery.folder / "drafts")
    space.notice([scene])
    space.edit("Move", {scene: b"first"})
    with monkeypatch.context() as patch:
        fill_disk(patch, lambda file: file.parent != folder)
        space.edit("Move", {scene: b"second"})
        assert "No space" in space.recovery.fault and draft_or(scene).read_bytes() == b"first"
        space.save()
    space = opened(folder)
    assert scene.read_bytes() == b"second" and not (space.unsaved or space.recovery.lost)


@pytest.mark.parametrize("index", [None, b"", b"[]", b'{"files": {"main.toml": 3}}'])
def test_damaged_drafts_are_put_aside_and_never_recovered(opened, folder, index):
    space, scene = opened(folder), folder / "main.toml"
    space.edit("Move", {scene: b"moved"})
    (draft_or(scene) if index is None else space.recovery.folder / INDEX).write_bytes(index or b"mov")
    space = opened(folder)
    assert space.recovery.lost and not space.unsaved
    assert [file.read_bytes()[:3] for file in (space.recovery.folder / "damaged").iterdir()] == [b"mov"]


def test_unsaved_work_follows_a_moved_project_but_not_a_copy(opened, folder):
    opened(folder).edit("Move", {folder / "main.toml": b"moved", folder / "new.py": b"new"})
    copy, moved = shutil.copytree(folder, folder.with_name("copy")), folder.rename(folder.with_name("moved"))
    assert not opened(copy).unsaved
    opened(moved).save()
    assert [(moved / name).read_bytes() for name in ("main.toml", "new.py")] == [b"moved", b"new"]
    assert not folder.exists()


def test_a_link_stays_a_link(opened, folder):
    (link := folder / "link.py").symlink_to(folder / "boat.py")
    (space := opened(folder)).edit("Connect", {link: b"new"})
    assert draft_or(link).read_bytes() == b"new"
    space.save()
    assert link.is_symlink() and (folder / "boat.py").read_bytes() == b"new"
