import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tidewright.cli import main
from tidewright.commands import simulate as simulate_command
from tidewright.ecs.world.compiling import cache, compiler


def command(*arguments, cwd=None, **environment):
    line = [sys.executable, "-m", "tidewright", *map(str, arguments)]
    return subprocess.run(line, cwd=cwd, env=os.environ | environment, capture_output=True, text=True)


def simulate(capsys, *arguments):
    assert main(["simulate", "duel", *map(str, arguments)]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.slow
def test_a_whole_duel_has_one_result_on_compute_and_numpy(capsys):
    match = "--seed", 1, "--option", "bouts=1", "--players", "bot:normal,bot:random"
    (compute,), (numpy,) = (simulate(capsys, "--backend", name, *match) for name in ("compute", "numpy"))
    assert list(compute) == ["game", "mode", "seed", "backend", "ticks", "finished", "winner", "hash"]
    assert (compute["finished"], compute["winner"] in (0, 1), compute["mode"]) == (True, True, "realtime")
    assert (compute.pop("backend"), numpy.pop("backend")) == ("compute", "numpy")
    assert compute == numpy


def test_match_k_uses_seed_plus_k(capsys):
    three = simulate(capsys, "--seed", 5, "--matches", 3, "--ticks", 90)
    assert [(line["seed"], line["ticks"], line["finished"]) for line in three] == [
        (s, 90, False) for s in (5, 6, 7)
    ]
    assert len({line["hash"] for line in three}) == 3
    assert simulate(capsys, "--seed", 6, "--ticks", 90) == [three[1]]


def test_a_screenshot_shows_the_game_and_changes_no_hash(capsys, tmp_path):
    plain = simulate(capsys, "--ticks", 200)
    path = tmp_path / "new folder" / "é.png"
    assert simulate(capsys, "--ticks", 200, "--overlay", "height", "--screenshot", path) == plain
    picture = np.array(Image.open(path), int)
    assert picture.shape == (720, 1280, 3)
    red, _, blue = picture[690, 400:880].mean(axis=0)
    assert blue > red + 40, "the sea is at the bottom"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("simulate dual", "Did you mean 'duel'"),
        ("simulate duel --mode chess", "no mode 'chess'"),
        ("simulate duel --players bot:herd", "Did you mean 'bot:hard'"),
        ("simulate duel --players bot,bot,bot", "seats 2"),
        ("simulate duel --players human", "bot in every seat"),
        ("simulate duel --ticks -3", "--ticks"),
        ("simulate duel --overlay nothing", "--overlay"),
        ("verify nowhere.replay", "nowhere.replay"),
        ("play duel", "no display"),
    ],
)
def test_bad_input_is_one_message_and_status_2(capsys, arguments, cause):
    try:
        status = main(arguments.split())
    except SystemExit as stop:
        status = stop.code
    output = capsys.readouterr()
    assert (status, output.out, output.err.count("\n")) == (2, "", 1)
    assert cause in output.err


@pytest.mark.skipif(sys.platform != "linux", reason="only Mesa can be told to imitate an older driver")
def test_a_named_back_end_that_is_missing_is_an_error():
    mac = {"MESA_GL_VERSION_OVERRIDE": "4.1", "MESA_EXTENSION_OVERRIDE": "-GL_ARB_compute_shader"}
    refused = command("simulate", "duel", "--backend", "compute", **mac)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "compute" in refused.stderr
    assert "Traceback" not in refused.stderr
    assert (
        "Back end    fragment"
        in command("doctor", force_gl_renderer="FakeGPU", LP_NUM_THREADS="0", **mac).stdout
    )


def test_doctor_reports_each_part(capsys):
    assert main(["doctor"]) == 0
    topics = [line[:11].strip() for line in capsys.readouterr().out.splitlines()]
    assert {"OpenGL", "Back end", "Gamepads", "Audio", "Kernels"} <= set(topics)


def test_doctor_says_whether_the_kernels_are_compiled(capsys, monkeypatch):
    place = cache.read(compiler.current_key()).place
    assert main(["compile"]) == main(["doctor"]) == 0
    assert str(place) in capsys.readouterr().out
    monkeypatch.setattr(cache, "PLACES", ())
    assert main(["doctor"]) == 0
    assert "not compiled" in (printed := capsys.readouterr().out) and "`tidewright compile`" in printed


def test_with_no_display_the_bare_command_leaves_a_replay_and_a_picture(tmp_path):
    done = command(cwd=tmp_path)
    assert (done.returncode, json.loads(done.stdout)["finished"]) == (0, True)
    assert "no display" in done.stderr
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["duel.png", "duel.replay"]


def test_importing_and_simulating_on_numpy_load_no_graphics():
    script = (
        "import sys; from tidewright.cli import main;"
        "main(['simulate', 'duel', '--backend', 'numpy', '--ticks', '200']);"
        "sys.exit(str({'arcade', 'pyglet', 'moderngl'} & set(sys.modules) or '') or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_long_batch_starts_without_going_through_its_seeds(monkeypatch):
    checked = []
    monkeypatch.setattr(
        simulate_command, "_checked_outputs", lambda _, seed: checked.append(seed) or (None, None)
    )
    monkeypatch.setattr(simulate_command, "Match", lambda *_, **__: sys.exit())
    with pytest.raises(SystemExit):
        main(["simulate", "duel", "--matches", "1000"])
    assert checked == [0]


def test_the_command_line_starts_without_the_shipping_tools():
    code = (
        "import sys; from tidewright import cli; cli.build_parser(); "
        "sys.exit('tidewright.tools.shipping' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
