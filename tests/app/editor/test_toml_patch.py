import random
from dataclasses import MISSING

import pytest

from tidewright.editor.files.toml_patch import is_same, parse, patched, with_value

AWKWARD = """# About it
title = "a # b"   # why
'odd key' . x = \'\'\'two
[[lines]]\'\'\'
size = [ 40 , 2_2.5 ]
when = 1979-05-27 07:32:00
edges = { left = { type = "Wall" }, a.b = 1 }
points = [  # corners
    [0, 0],  # first
    [1, 0x10],
    [2, 2],  # last
]
parts.Body = { mass = 1e3 }

[parts.Hull]  # a table
size = [1, 1]

[[springs]]
rate = 1
[springs.place]
x = 1

[[springs]]
rate = 2"""


def changed(key, value, text=AWKWARD):
    return patched(text, with_value(parse(text), key, value), "\n")


@pytest.mark.parametrize(
    ("key", "value", "old", "new"),
    [
        (("title",), "c", '"a # b"', '"c"'),
        (("size",), [40.0, 3], "2_2.5", "3"),
        (("points", 1, 0), 5, "[1, 0x10]", "[5, 0x10]"),
        (("points", 1), MISSING, "    [1, 0x10],\n", ""),
        (("points", 2), MISSING, "    [2, 2],  # last\n", None),
        (("points",), [[0, 0], [1, 16], [2, 2], [3, 3]], "# last\n", "# last\n    [3, 3],\n"),
        (("parts", "Body", "drag"), 2, "1e3 }", "1e3, drag = 2 }"),
        (("parts", "Hull", "draft"), 2, "size = [1, 1]\n", "size = [1, 1]\ndraft = 2\n"),
        (("springs", 1, "on"), True, "rate = 2", "rate = 2\non = true\n"),
        (("title",), MISSING, 'title = "a # b"   # why', "# why"),
        (("when",), MISSING, "when = 1979-05-27 07:32:00\n", ""),
        (("name",), "x", "1e3 }\n", '1e3 }\nname = "x"\n'),
    ],
)
def test_an_edit_touches_only_its_own_value(key, value, old, new):
    assert changed(key, value) == AWKWARD.replace(old, new or "")


def keys_of(data, key=()):
    for step in data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield (*key, step)
        yield from keys_of(data[step], (*key, step))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_run_of_edits_reads_back_as_it_was_meant(newline):
    rng = random.Random(newline)
    values = [
        MISSING,
        MISSING,
        1,
        True,
        'é"\n#',
        [],
        {},
        [1, [2]],
        {"a b": {"c": 1}},
        [{"x": 1}],
        list(range(50)),
    ]
    for _ in range(40):
        text = AWKWARD.replace("\n", newline)
        for _ in range(8):
            data = parse(text)
            assert patched(text, data, newline) == text
            key = rng.choice(list(keys_of(data)))
            key = (*key[:-1], "new") if isinstance(key[-1], str) and rng.random() < 0.3 else key
            wanted = with_value(data, key, rng.choice(values))
            text = patched(text, wanted, newline)
            assert is_same(parse(text), wanted), text
            assert not {"\r", "\n"} & set(text.replace(newline, ""))
