import ast
import os
import shlex
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from tidewright import terminal

ROOT = Path(__file__).parents[2]


def test_no_name_crashes_a_command_whose_pipe_has_a_legacy_code_page(tmp_path):
    def run(*words):
        legacy = os.environ | {"PYTHONIOENCODING": "cp1252"}
        line = [sys.executable, "-m", "tidewright", *words]
        done = subprocess.run(line, cwd=tmp_path, env=legacy, capture_output=True, encoding="cp1252")
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "Made Zoë \\u6e2f." in run("new", "Zoë 港")
    assert "Zoë 港" in (tmp_path / "Zoë 港/project.toml").read_text(encoding="utf-8")
    with (tmp_path / "Zoë 港/bay.py").open("a", encoding="utf-8") as script:
        script.write("\nprint('гавань')\n")
    assert "\\u0433" in run(
        "simulate", "Zoë 港", "--ticks", "1", "--backend", "numpy", "--record", "港.replay"
    )
    run("verify", "港.replay", "--project", "Zoë 港", "--backend", "numpy")


def test_a_posix_shell_reads_back_the_same_words(monkeypatch):
    monkeypatch.setattr(terminal, "WINDOWS", False)
    words = ["tidewright", "verify", "Zoë's $HOME `x` *.replay"]
    assert shlex.split(terminal.block(words)) == words
    assert terminal.block(["cd", Path("-bay")]) == "  cd ./-bay"


@pytest.mark.parametrize(
    ("words", "cmd", "powershell"),
    [
        (["cd", r"games\港"], r"cd games\港", None),
        (["cd", "Zoë's bay"], 'cd "Zoë\'s bay"', None),
        (["cd", r"D:\my games"], r'pushd "D:\my games"', None),
        (["cd", "bay [2]"], 'cd "bay [2]"', "cd -LiteralPath 'bay [2]'"),
        (["tw", "a&b", "c,d", "(e);", "@f", "50%"], 'tw "a&b" "c,d" "(e);" "@f" "50%"', None),
        (["tw", "Zoë's $5"], 'tw "Zoë\'s $5"', "tw 'Zoë''s $5'"),
        (["tw", "%OS%"], 'tw ""^%"OS"^%""', 'tw "%OS%"'),
        (["tw", "a\\%OS%"], 'tw "a\\\\"^%"OS"^%""', 'tw "a\\%OS%"'),
        (["tw", "50%", "a"], 'tw "50%" a', None),
        ([r"C:\My games\bay.exe", "x"], r'"C:\My games\bay.exe" x', r'& "C:\My games\bay.exe" x'),
    ],
)
def test_windows_gets_one_line_if_it_suits_both_shells(monkeypatch, words, cmd, powershell):
    monkeypatch.setattr(terminal, "WINDOWS", True)
    both = f"In cmd:\n  {cmd}\nIn PowerShell:\n  {powershell}"
    assert terminal.block(words) == (both if powershell else f"  {cmd}")
    both = f"`{cmd}` in cmd or `{powershell}` in PowerShell"
    assert terminal.inline(words) == (both if powershell else f"`{cmd}`")


@pytest.mark.skipif(os.name != "nt", reason="needs cmd")
def test_cmd_reads_back_the_same_words():
    words = ["Zoe's bay", "a&b", "(c)", "d^e", "$f", "g h\\", str(PureWindowsPath("C:/a b/c"))]
    program = [sys.executable, "-c", "import sys; print(sys.argv[1:])"]
    line = terminal._for_cmd([*program, *words])
    assert ast.literal_eval(subprocess.check_output(line, shell=True, encoding="utf-8")) == words


def test_text_is_never_read_or_written_in_the_systems_own_encoding():
    def is_implicit(call):
        name = getattr(call.func, "attr", getattr(call.func, "id", ""))
        keywords = {keyword.arg for keyword in call.keywords}
        modes = [one.value for one in call.args if isinstance(one, ast.Constant)]
        if "encoding" in keywords or "utf-8" in modes:
            return False
        if name == "open":
            owner = ast.unparse(getattr(call.func, "value", call.func))
            is_a_file = owner == "open" or owner.endswith(("path", "file", "draft"))
            return is_a_file and not any("b" in str(mode) for mode in modes)
        return name in ("read_text", "write_text") or (name in ("run", "Popen") and "text" in keywords)

    sources = [
        file for top in ("app", "ecs", "systems", "scenes", "shaders") for file in (ROOT / top).rglob("*.py")
    ]
    calls = [(file, node) for file in sources for node in ast.walk(ast.parse(file.read_bytes()))]
    assert is_implicit(ast.parse("path.open('w')").body[0].value)
    assert [
        f"{file}:{node.lineno}" for file, node in calls if isinstance(node, ast.Call) and is_implicit(node)
    ] == []
