import pytest

from tidewright.ecs.files.atomic import write_whole


def test_a_file_is_made_with_its_folders_and_keeps_its_permissions_when_replaced(tmp_path):
    path = tmp_path / "saves" / ("é" * 120 + ".json")
    write_whole(path, b"first")
    path.chmod(0o640)
    mode = path.stat().st_mode
    write_whole(path, b"second")
    assert (path.read_bytes(), path.stat().st_mode) == (b"second", mode)
    assert list(path.parent.iterdir()) == [path]


def test_a_write_that_fails_its_check_leaves_the_file_as_it_was(tmp_path):
    def refuse(temporary):
        raise ValueError(temporary.read_text())

    (path := tmp_path / "log.json").write_bytes(b"first")
    with pytest.raises(ValueError, match="second"):
        write_whole(path, b"second", refuse)
    assert path.read_bytes() == b"first" and list(tmp_path.iterdir()) == [path]
