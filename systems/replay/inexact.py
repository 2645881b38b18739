"""Which expressions give different bits on different machines, judged without running a game's code."""

from __future__ import annotations

import ast
import builtins
import cmath
import inspect
import math
from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy as np

from tidewright.ecs.world import maths
from tidewright.ecs.world.tables import View

Scope = Mapping[str, Any]
_PRODUCTS = "(a * b).sum(axis)"
_INSTEAD = {
    "tw.sin": "sin sinc",
    "tw.cos": "cos",
    "tw.tan": "tan",
    "tw.asin": "asin arcsin",
    "tw.acos": "acos arccos",
    "tw.atan": "atan arctan",
    "tw.atan2": "atan2 arctan2 angle phase polar",
    "tw.sin_cos": "rect",
    "tw.exp": "exp expm1 sinh cosh erf erfc",
    "tw.log": "log log2 log10 log1p logaddexp logaddexp2 asinh acosh atanh arcsinh arccosh arctanh lgamma",
    "tw.pow": "power pow float_power exp2 cbrt logspace geomspace gamma",
    "tw.tanh": "tanh",
    "tw.hypot": "hypot dist norm",
    "tw.interp": "interp",
    _PRODUCTS: "dot vdot inner matmul vecdot matvec tensordot einsum convolve correlate sumprod",
    "its formula, written out": "solve inv pinv det lstsq eig eigh svd polyfit",
}
_FUNCTIONS = {
    id(vars(module)[name]): (f"{module.__name__}.{name}", instead)
    for instead, names in _INSTEAD.items()
    for name in reversed(names.split())
    for module in (math, cmath, np.linalg, np)
    if name in vars(module)
}
_ON_FLOATS = {
    key
    for key, (name, instead) in _FUNCTIONS.items()
    if instead == _PRODUCTS or name in ("numpy.pow", "numpy.power")
}
"""These are exact on integers, so only a call's arguments can tell."""
_EXACT = ("sqrt", "fsum", "fabs", "fmod", "copysign", "radians", "degrees")
_ARRAY = np.zeros(1)
"""Stands for any array of floats, as 0.0 does for any float. None stands for what is not known."""


def is_engine(module: str) -> bool:
    return module.partition(".")[0] == "tidewright" and not module.startswith("tidewright.scenes.")


def inexact_use(node: ast.AST, scope: Scope) -> tuple[str, str] | None:
    """What the expression itself uses, and what to use instead."""
    match node:
        case ast.Attribute(owner, "dot") if isinstance(array := _value(owner, scope), np.ndarray):
            return ("dot on floats", _PRODUCTS) if _floating(array) else None
        case ast.Name(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load()):
            return None if (key := id(named(node, scope))) in _ON_FLOATS else _FUNCTIONS.get(key)
        case ast.Call(function, arguments, keywords) if (key := id(named(function, scope))) in _ON_FLOATS:
            if any(_floating(_value(one, scope)) for one in (*arguments, *(one.value for one in keywords))):
                return _FUNCTIONS[key]
        case ast.BinOp(left, ast.Pow(), right) | ast.AugAssign(left, ast.Pow(), right):
            return _power("**", left, right, scope)
        case ast.BinOp(left, ast.MatMult(), right) | ast.AugAssign(left, ast.MatMult(), right):
            if _floating(_value(left, scope)) or _floating(_value(right, scope)):
                return "@ on floats", _PRODUCTS
        case ast.Call(function, [base, exponent]) if named(function, scope) is builtins.pow:
            return _power("pow", base, exponent, scope)
        case ast.Call(function, [terms, *_]) if named(function, scope) is builtins.sum:
            if isinstance(terms, ast.GeneratorExp | ast.ListComp):
                found = [_value(terms.elt, scope)]
            elif not isinstance(found := _value(terms, scope), list | tuple):
                return None
            if any(type(term) is float for term in found):
                return "sum of floats", "math.fsum"  # Python 3.12 changed how it rounds
    return None


def _power(what: str, left: ast.expr, right: ast.expr, scope: Scope) -> tuple[str, str] | None:
    base, exponent = _value(left, scope), _value(right, scope)
    written = right.value if isinstance(right, ast.Constant) else None
    if isinstance(base, np.ndarray) and written in (0.5, 2):
        return None  # numpy takes the root, or multiplies
    if isinstance(left, ast.Constant) and base == 2 and type(exponent) is int:
        return None  # exact
    if _floating(base) or _floating(exponent):
        return f"{what} on floats", "math.sqrt" if written == 0.5 else "x * x" if written == 2 else "tw.pow"
    return None


def _floating(value: Any) -> bool:
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "fc"
    if isinstance(value, list | tuple):
        return any(map(_floating, value))
    return isinstance(value, float | complex)


def named(node: ast.expr, scope: Scope) -> Any:
    """What a dotted name stands for, or None. It runs no property."""
    if isinstance(node, ast.Attribute):
        return _stored(named(node.value, scope), node.attr)
    return scope.get(node.id) if isinstance(node, ast.Name) else None


def _stored(owner: Any, name: str) -> Any:
    found = (
        vars(owner).get(name) if isinstance(owner, ModuleType) else inspect.getattr_static(owner, name, None)
    )
    return found.__func__ if isinstance(found, staticmethod) else found


def _value(node: ast.expr, scope: Scope) -> Any:
    """The expression's value, or another of its kind, or None."""
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return scope.get(name)
        case ast.Attribute(owner, name):
            return _attribute(_value(owner, scope), name)
        case ast.Subscript(owner, index):
            return _item(_value(owner, scope), index, scope)
        case ast.Tuple(items) | ast.List(items):
            return tuple(_value(item, scope) for item in items)
        case ast.UnaryOp(ast.USub() | ast.UAdd(), operand):
            return _value(operand, scope)
        case ast.BinOp(left, operator, right):
            return _combined([_value(left, scope), _value(right, scope)], isinstance(operator, ast.Div))
        case ast.Call(function, arguments, keywords) if all(one.arg != "dtype" for one in keywords):
            return _result(_value(function, scope), [_value(one, scope) for one in arguments])
    return None


def _combined(values: list[Any], floats: bool = False) -> Any:
    floats = floats or any(map(_floating, values))
    if any(isinstance(value, np.ndarray) for value in values):
        return _ARRAY if floats else _ARRAY.astype(int)
    if all(isinstance(value, int | float | np.number) for value in values):
        return 0.0 if floats else 0
    return None


def _result(function: Any, arguments: list[Any]) -> Any:
    home = getattr(function, "__module__", None) if inspect.isroutine(function) else None
    if function is float or (home == "math" and function.__name__ in _EXACT):
        return 0.0
    if function is np.array or function is np.asarray:
        return _ARRAY if len(arguments) == 1 and _floating(arguments[0]) else None
    if home == maths.__name__ or function is np.sqrt:
        return _combined(arguments, floats=True)
    if isinstance(function, np.ufunc) or (home == "builtins" and function in (abs, min, max)):
        return _combined(arguments)
    returned = function.__annotations__.get("return") if inspect.isfunction(function) else None
    return 0.0 if returned is float or returned == "float" else None


def _attribute(owner: Any, name: str) -> Any:
    if callable(found := _stored(owner, name)) or not hasattr(type(found), "__get__"):
        return found
    getter = found.fget if isinstance(found, property) else getattr(found, "func", None)
    if getter is not None and not is_engine(str(getter.__module__)):  # a game's might change something
        return _result(getter, [])
    try:
        return getattr(owner, name)
    except Exception:  # the line may test first whether there is one
        return None


def _item(owner: Any, node: ast.expr, scope: Scope) -> Any:
    index = _value(node, scope)
    if isinstance(owner, np.ndarray):
        places = index if isinstance(index, tuple) else (index,)
        one = len(places) == owner.ndim and all(isinstance(place, int | np.integer) for place in places)
        return np.zeros((), owner.dtype)[()] if one else owner
    if isinstance(owner, View | list | tuple) or type(owner) is dict:
        try:
            return owner[index]
        except Exception:  # the index is only a guess
            return None
    return None
