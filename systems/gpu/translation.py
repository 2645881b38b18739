"""Turns a pass into a compute shader that gives the same bits, or refuses what could not.

It takes whole numbers, float32, truth values, tuples of them, records and arrays; `if`, `for`, and calls of
other such functions. There is no division of floats, since GPUs round it as they like, and no bare float,
which numba would widen. Each sum and product is `precise`, so that none is fused or reordered.
"""

from __future__ import annotations

import ast
import inspect
import typing
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tidewright.ecs.world.kernels import Array, Record
from tidewright.systems.gpu.passes import across, atomic_add

_SCALARS: dict[Any, str] = {int: "int", np.int32: "int", np.float32: "float", bool: "bool"}
_EXACT = {ast.Add: "sum", ast.Sub: "difference", ast.Mult: "product"}
_SIGNS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.And: "&&",
    ast.Or: "||",
    ast.USub: "-",
    ast.Not: "!",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
GROUPS = (64, 1), (8, 8)
"""The invocations in a group, of a pass with one loop and with two."""


class Value(NamedTuple):
    code: str
    kind: Any  # a GLSL type's name, a tuple of them, or the class of a record, whose code is its index


class Shader:
    """`arrays` and `numbers` name its parameters. `loops` are the outer loops' ranges, innermost first."""

    def __init__(self, function: Callable[..., Any]) -> None:
        hints = typing.get_type_hints(function)
        del hints["return"]
        self.arrays = {name: typing.get_args(kind)[0] for name, kind in hints.items() if _is_array(kind)}
        self.numbers = [name for name, kind in hints.items() if kind is int]
        ((self.settings, self.settings_kind),) = (one for one in hints.items() if _is_record(one[1]))
        self.loops: list[ast.expr] = []
        self.functions: dict[Any, tuple[str, Any]] = {}
        self.declarations = [
            f"float {name}(float a, float b) {{ precise float c = a {_SIGNS[sign]} b; return c; }}"
            for sign, name in _EXACT.items()
        ]
        self.declarations += [f"uniform int {name}_;" for name in self.numbers]
        self.declare(f"layout(std140, binding = 0) uniform Settings {_members(self.settings_kind)} settings;")
        for binding, (name, item) in enumerate(self.arrays.items()):
            if _is_record(item):
                self.declare(f"struct {item.__name__} {_members(item)};")
            kind = _SCALARS.get(item, item.__name__)
            self.declare(f"layout(std430, binding = {binding}) buffer {name}_all {{ {kind} {name}_[]; }};")
        main = _Function(self, function).main()
        width, height = GROUPS[len(self.loops) - 1]
        layout = f"layout(local_size_x = {width}, local_size_y = {height}) in;"
        self.source = "\n".join(["#version 430", layout, *self.declarations, main])

    def declare(self, line: str) -> None:
        if line not in self.declarations:
            self.declarations.append(line)

    def type_name(self, kind: Any) -> str:
        if not isinstance(kind, tuple):
            return "int" if _is_record(kind) else str(kind)
        name = "_".join(("tuple", *kind))
        self.declare(f"struct {name} {{ {' '.join(f'{one} m{at};' for at, one in enumerate(kind))} }};")
        return name

    def is_passed(self, kind: Any) -> bool:
        """Arrays and the settings are global."""
        return not _is_array(kind) and kind is not self.settings_kind


def _is_array(kind: Any) -> bool:
    return typing.get_origin(kind) is Array


def _is_record(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Record)


def _members(record: Any) -> str:
    return f"{{ {' '.join(f'{_SCALARS[record.dtype[name].type]} {name}_;' for name in record.dtype.names)} }}"


def _kind_of(hint: Any) -> Any:
    if typing.get_origin(hint) is tuple:
        return tuple(map(_kind_of, typing.get_args(hint)))
    return "void" if hint is type(None) else _SCALARS.get(hint, hint)


class _Function:
    def __init__(self, shader: Shader, function: Any) -> None:
        self.shader, self.function = shader, function
        self.kinds = {name: _kind_of(hint) for name, hint in typing.get_type_hints(function).items()}
        self.result = self.kinds.pop("return")
        self.parameters = list(self.kinds)
        tree = typing.cast(ast.FunctionDef, ast.parse(inspect.getsource(function)).body[0])
        self.body: list[Any] = tree.body[bool(ast.get_docstring(tree)) :]

    def refusal(self, node: ast.AST, why: str = "has no GLSL") -> TypeError:
        return TypeError(f"In {self.function.__name__}, `{ast.unparse(node):.80}` {why}.")

    def main(self) -> str:
        body, guards = self.body, []
        while isinstance(body[0], ast.For) and len(body) == 1 and self.named(body[0].iter) is across:
            guards.append(body[0])
            body = body[0].body
        self.shader.loops = [loop.iter for loop in reversed(guards)]
        lines = []
        for axis, loop in zip("xy", reversed(guards), strict=False):
            start, stop = self.limits(loop.iter)
            index = self.place(loop.target, "int")
            lines.append(f"{index} = {start} + int(gl_GlobalInvocationID.{axis});")
            lines.append(f"if ({index} >= {stop}) return;")
        return self.whole("void main()", [*lines, self.block(body, "return")])

    def define(self, name: str) -> str:
        shader = self.shader
        passed = [one for one in self.parameters if shader.is_passed(self.kinds[one])]
        listed = ", ".join(f"{shader.type_name(self.kinds[one])} {one}_" for one in passed)
        return self.whole(f"{shader.type_name(self.result)} {name}({listed})", [self.block(self.body, "")])

    def whole(self, heading: str, lines: list[str]) -> str:
        own = (name for name in self.kinds if name not in self.parameters)
        variables = [f"{self.shader.type_name(self.kinds[name])} {name}_;" for name in own]
        return "\n".join([f"{heading} {{", *variables, *lines, "}"])

    def block(self, body: list[ast.stmt], onwards: str) -> str:
        """`onwards` is what `continue` means there."""
        return "\n".join(["{", *(self.statement(one, onwards) for one in body), "}"])

    def statement(self, node: ast.stmt, onwards: str) -> str:
        match node:
            case ast.Assign([ast.Tuple(targets)], value):
                found = self.value(value)
                parts = zip(targets, found.kind, strict=True)
                stores = (f"{self.place(one, kind)} = both.m{at};" for at, (one, kind) in enumerate(parts))
                return f"{{ {self.shader.type_name(found.kind)} both = {found.code}; {' '.join(stores)} }}"
            case ast.Assign([ast.Subscript(ast.Name(name), to)], ast.Subscript(ast.Name(source), at)):
                return f"{name}_[{self.typed(to, 'int')}] = {source}_[{self.typed(at, 'int')}];"
            case ast.Assign([target], value):
                found = self.value(value)
                return f"{self.place(target, found.kind)} = {found.code};"
            case ast.AugAssign(ast.Attribute() as target, ast.Add(), value) if self.value(target)[1] == "int":
                return f"atomicAdd({self.value(target).code}, {self.typed(value, 'int')});"
            case ast.AugAssign(target, operator, value):
                return self.statement(ast.Assign([target], ast.BinOp(target, operator, value)), onwards)
            case ast.If(test, body, otherwise):
                rest = f" else {self.block(otherwise, onwards)}" if otherwise else ""
                return f"if ({self.typed(test, 'bool')}) {self.block(body, onwards)}{rest}"
            case ast.For(target, numbers, body, []) if self.named(numbers) is range:
                (start, stop), index = self.limits(numbers), self.place(target, "int")
                return f"for ({index} = {start}; {index} < {stop}; {index}++) {self.block(body, 'continue')}"
            case ast.Return(value):
                return f"return {self.typed(value, self.result) if value else ''};"
            case ast.Continue():
                return f"{onwards};"
            case ast.Break():
                return "break;"
            case ast.Expr(value):
                return f"{self.value(value).code};"
        raise self.refusal(node)

    def limits(self, call: Any) -> tuple[str, str]:
        start, stop = ["0"] * (len(call.args) == 1) + [self.typed(one, "int") for one in call.args]
        return start, stop

    def place(self, node: ast.expr, kind: Any) -> str:
        """What is assigned to. A variable keeps the type that it is first given."""
        if isinstance(node, ast.Name):
            name = f"unused_{kind}" if node.id == "_" else node.id
            self.kinds.setdefault(name, kind)
            node = ast.Name(name)
        return self.typed(node, kind)

    def typed(self, node: ast.expr, kind: Any) -> str:
        if (found := self.value(node)).kind != kind:
            raise self.refusal(node, f"is {found.kind}, where {kind} is needed")
        return found.code

    def named(self, node: ast.expr) -> Any:
        """The global that an expression names or calls."""
        name = node.func if isinstance(node, ast.Call) else node
        return eval(ast.unparse(name), self.function.__globals__)

    def constant(self, node: ast.expr, value: Any) -> Value:
        if (kind := _SCALARS.get(type(value))) is None:
            raise self.refusal(node, "is not a whole number or a Float")
        if kind == "float":
            return Value(f"uintBitsToFloat({value.view(np.uint32):#x}u)", kind)
        return Value(f"({value})".lower(), kind)

    def value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value):
                return self.constant(node, value)
            case ast.Name(name) if name in self.kinds:
                return Value(f"{name}_", self.kinds[name])
            case ast.Name():
                return self.constant(node, self.named(node))
            case ast.Subscript(ast.Name(name), index):
                item, at = self.shader.arrays[name], self.typed(index, "int")
                return Value(at, item) if _is_record(item) else Value(f"{name}_[{at}]", _SCALARS[item])
            case ast.Attribute(owner, name):
                row, record = self.value(owner)
                array = next((one for one, item in self.shader.arrays.items() if item is record), None)
                whole = "settings" if record is self.shader.settings_kind else f"{array}_[{row}]"
                return Value(f"{whole}.{name}_", _SCALARS[record.dtype[name].type])
            case ast.Tuple(items):
                codes, kinds = zip(*map(self.value, items), strict=True)
                return Value(f"{self.shader.type_name(kinds)}({', '.join(codes)})", kinds)
            case ast.BinOp(left, operator, right):
                a, kind = self.value(left)
                b = self.typed(right, kind)
                if kind == "float" and type(operator) in _EXACT:
                    return Value(f"{_EXACT[type(operator)]}({a}, {b})", kind)
                if kind == "int" and type(operator) in _SIGNS:
                    return Value(f"({a} {_SIGNS[type(operator)]} {b})", kind)
            case ast.UnaryOp(ast.USub() | ast.Not() as operator, operand):
                code, kind = self.value(operand)
                return Value(f"({_SIGNS[type(operator)]}{code})", kind)
            case ast.BoolOp(operator, values):
                joined = f" {_SIGNS[type(operator)]} ".join(self.typed(one, "bool") for one in values)
                return Value(f"({joined})", "bool")
            case ast.Compare(left, operators, others):
                codes = tuple(self.typed(one, self.value(left).kind) for one in (left, *others))
                tests = (f"{codes[at]} {_SIGNS[type(op)]} {codes[at + 1]}" for at, op in enumerate(operators))
                return Value(f"({' && '.join(tests)})", "bool")
            case ast.IfExp(test, first, second):
                code, kind = self.value(first)
                return Value(f"({self.typed(test, 'bool')} ? {code} : {self.typed(second, kind)})", kind)
            case ast.Call(ast.Attribute(owner, "view"), [wanted]):
                kind = _SCALARS[self.named(wanted)]
                cast = "floatBitsToInt" if kind == "int" else "intBitsToFloat"
                return Value(f"{cast}({self.value(owner).code})", kind)
            case ast.Call(_, arguments, []):
                return self.call(node, self.named(node), arguments)
        raise self.refusal(node)

    def call(self, node: ast.expr, called: Any, arguments: list[Any]) -> Value:
        if called is np.float32 and isinstance(arguments[0], ast.Constant):
            return self.constant(node, called(ast.literal_eval(arguments[0])))
        if called in _SCALARS:
            return Value(f"{_SCALARS[called]}({self.value(arguments[0]).code})", _SCALARS[called])
        if called is abs:
            code, kind = self.value(arguments[0])
            return Value(f"abs({code})", kind)
        if called in (min, max):
            return Value(f"{called.__name__}({', '.join(self.typed(a, 'int') for a in arguments)})", "int")
        if called is atomic_add:
            counter = self.typed(ast.Subscript(arguments[0], arguments[1]), "int")
            return Value(f"atomicAdd({counter}, {self.typed(arguments[2], 'int')})", "int")
        shader = self.shader
        if called not in shader.functions:
            helper, name = _Function(shader, called), f"{called.__name__.strip('_')}{len(shader.functions)}"
            shader.functions[called] = name, helper
            shader.declare(helper.define(name))
        name, helper = shader.functions[called]
        codes = []
        for parameter, argument in zip(helper.parameters, arguments, strict=True):
            if shader.is_passed(helper.kinds[parameter]):
                codes.append(self.typed(argument, helper.kinds[parameter]))
            elif ast.unparse(argument) != parameter:
                raise self.refusal(argument, f"must be called {parameter}, as it is in {called.__name__}")
        return Value(f"{name}({', '.join(codes)})", helper.result)
