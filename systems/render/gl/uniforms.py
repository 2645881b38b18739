"""Sets a program's uniforms. Arcade raises and catches an exception for each, which costs most of a draw."""

from __future__ import annotations

import ctypes
import functools
import weakref
from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from pyglet import gl as raw

_FAMILIES: dict[str, tuple[str, Any]] = {
    "FLOAT": ("f", raw.GLfloat),
    "INT": ("i", raw.GLint),
    "BOOL": ("i", raw.GLint),
    "UNSIGNED_INT": ("ui", raw.GLuint),
}
_VECTORS = {
    getattr(raw, f"GL_{family}_VEC{width}" if width > 1 else f"GL_{family}"): (width, *how)
    for family, how in _FAMILIES.items()
    for width in range(1, 5)
}
_SAMPLER = 1, *_FAMILIES["INT"]
_MATRICES = {raw.GL_FLOAT_MAT2: 2, raw.GL_FLOAT_MAT3: 3, raw.GL_FLOAT_MAT4: 4}
_MUTABLE = frozenset((list, np.ndarray))
_Setter = Callable[[Any], None]
_programs: dict[int, tuple[dict[str, _Setter], dict[str, Any]]] = {}
"""By the id of each living program: its setters, and the values that it holds."""


def set_uniforms(program: Any, values: Mapping[str, Any]) -> None:
    """Those that have not changed are skipped, so set them in no other way.

    So are those that the program lacks, as the compiler drops any that a shader does not use.
    """
    if id(program) not in _programs:
        _programs[id(program)] = _setters(program), {}
        weakref.finalize(program, _programs.pop, id(program))
    (setters, held), in_use = _programs[id(program)], False
    for name, value in values.items():
        if name not in setters:
            continue
        if type(value) in _MUTABLE:
            value = tuple(value)
        if held.get(name) != value:
            if not in_use:
                program.use()
                in_use = True
            setters[name](value)
            held[name] = value


def _setters(program: Any) -> dict[str, _Setter]:
    count, length, kind, text = raw.GLint(), raw.GLint(), raw.GLenum(), ctypes.create_string_buffer(256)
    raw.glGetProgramiv(program.glo, raw.GL_ACTIVE_UNIFORMS, count)
    setters = {}
    for index in range(count.value):
        raw.glGetActiveUniform(program.glo, index, len(text), None, length, kind, text)
        name, place = text.value.decode(), raw.glGetUniformLocation(program.glo, text)
        setters[name.replace("[0]", "")] = _setter(kind.value, place, "[" in name)
    return setters


def _packed(number: Any, values: Sequence[float]) -> Any:
    """Several times quicker than giving ctypes the numbers."""
    return (number * len(values)).from_buffer(array(number._type_, values))


def _setter(kind: int, place: int, is_array: bool) -> _Setter:
    """An array takes flat numbers. OpenGL ignores those beyond the part that the compiler has kept."""
    if side := _MATRICES.get(kind):
        matrices, size = getattr(raw, f"glUniformMatrix{side}fv"), side * side
        return lambda value: matrices(place, len(value) // size, False, _packed(raw.GLfloat, value))
    width, suffix, number = _VECTORS.get(kind, _SAMPLER)
    function = getattr(raw, f"glUniform{width}{suffix}{'v' * is_array}")
    if is_array:
        return lambda value: function(place, len(value) // width, _packed(number, value))
    return functools.partial(function, place) if width == 1 else lambda value: function(place, *value)
