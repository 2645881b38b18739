"""Sets a program's uniforms. Arcade raises and catches an exception for each, which costs most of a draw."""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from arcade import gl
from pyglet import gl as raw

_DIRECT = {
    **{raw.GL_INT_VEC2: "glUniform2i", raw.GL_INT_VEC3: "glUniform3i"},
    **{raw.GL_FLOAT: "glUniform1f", raw.GL_INT: "glUniform1i", raw.GL_SAMPLER_2D: "glUniform1i"},
    **{raw.GL_FLOAT_VEC2: "glUniform2f", raw.GL_FLOAT_VEC3: "glUniform3f", raw.GL_FLOAT_VEC4: "glUniform4f"},
}
_MUTABLE = frozenset((list, np.ndarray))
_Matrix = raw.GLfloat * 9
_Setter = Callable[[Any], None]
_programs: weakref.WeakKeyDictionary[gl.Program, tuple[dict[str, _Setter | None], dict[str, Any]]]
_programs = weakref.WeakKeyDictionary()


def set_uniforms(program: gl.Program, values: Mapping[str, Any]) -> None:
    """Those that have not changed are skipped, so set them in no other way.

    So are those that the program lacks, as the compiler drops any that a shader does not use.
    """
    setters, held = _programs.get(program) or _programs.setdefault(program, (_setters(program), {}))
    program.use()
    for name, value in values.items():
        if name not in setters:
            continue
        if type(value) in _MUTABLE:
            value = tuple(value)
        if held.get(name) != value:
            if setter := setters[name]:
                setter(value)
            else:
                program[name] = value
            held[name] = value


def _setters(program: gl.Program) -> dict[str, _Setter | None]:
    """None leaves a rare type to Arcade."""
    count, length, kind, text = raw.GLint(), raw.GLint(), raw.GLenum(), ctypes.create_string_buffer(256)
    raw.glGetProgramiv(program.glo, raw.GL_ACTIVE_UNIFORMS, count)
    setters = {}
    for index in range(count.value):
        raw.glGetActiveUniform(program.glo, index, len(text), None, length, kind, text)
        name, place = text.value.decode(), raw.glGetUniformLocation(program.glo, text)
        setters[name.replace("[0]", "")] = None if "[" in name else _setter(kind.value, place)
    return setters


def _setter(kind: int, place: int) -> _Setter | None:
    if kind == raw.GL_FLOAT_MAT3:
        return lambda value: raw.glUniformMatrix3fv(place, 1, False, _Matrix(*value))
    if kind not in _DIRECT:
        return None
    function = getattr(raw, _DIRECT[kind])
    return (
        (lambda value: function(place, value))
        if "1" in _DIRECT[kind]
        else lambda value: function(place, *value)
    )
