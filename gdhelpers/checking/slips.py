"""The slips that can be made in any exercise, each as a small edit that would undo it.

Each function yields new code, with what to tell the learner if that code turns out to be right. The likeliest
slips come first, since the first edit that works is the one reported.
"""

import ast
from collections.abc import Callable, Iterator
from copy import copy
from itertools import permutations
from typing import Any

Edit = tuple[Any, str]
code = ast.unparse

_SIGN = "The sign is the wrong way round in `{node}`."
_POWER = "In Python, ^ is not a power. Use ** in `{node}`."
_OPERATORS: dict[type, dict[type, str]] = {
    ast.Add: {ast.Sub: _SIGN + " Subtract.", ast.Mult: "`{node}` adds, where it should multiply."},
    ast.Sub: {ast.Add: _SIGN + " Add.", ast.Mult: "`{node}` subtracts, where it should multiply."},
    ast.Mult: {
        ast.MatMult: "In `{node}`, * multiplies entry by entry and adds nothing up. A weighted sum needs @.",
        ast.Div: "`{node}` multiplies, where it should divide.",
        ast.Add: "`{node}` multiplies, where it should add.",
        ast.Sub: "`{node}` multiplies, where it should subtract.",
    },
    ast.Div: {ast.Mult: "`{node}` divides, where it should multiply."},
    ast.FloorDiv: {ast.Div: "In `{node}`, // rounds down to a whole number. Use a single /."},
    ast.MatMult: {ast.Mult: "In `{node}`, @ adds the products up. To keep one for each entry, use *."},
    ast.BitXor: {ast.Pow: _POWER},
    ast.Pow: {ast.Mult: "`{node}` takes a power, where it should multiply."},
}
_TESTS: dict[type, str] = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
_FUNCTIONS = {
    "sum": {"mean": "adds up, where it should take the mean"},
    "mean": {"sum": "takes the mean, where it should add up"},
    "median": {"mean": "takes the middle value, where it should take the mean"},
    "min": {
        "max": "takes the smaller, where it should take the larger",
        "argmin": "gives a value, not its position",
    },
    "max": {"min": "takes the larger, where it should take the smaller"},
    "minimum": {"maximum": "takes the smaller, where it should take the larger"},
    "maximum": {"minimum": "takes the larger, where it should take the smaller"},
    "argmax": {"argmin": "finds the largest, where it should find the smallest"},
    "var": {"std": "is the variance. The standard deviation, std, is its square root"},
    "ones": {"zeros": "makes ones, where it should make zeros"},
    "zeros": {"ones": "makes zeros, where it should make ones"},
    "sqrt": {"square": "takes a root, where it should square"},
}
_MISSING = {
    "abs({})": "`{}` can be negative, and only its size should count. Use abs.",
    "np.array({})": "`{}` is a list, and arithmetic needs an array. Use np.array.",
    "({}).T": "`{}` has its rows and columns the wrong way round. It needs .T.",
    "-({})": "`{}` has the wrong sign.",
    "({}) ** 2.0": "`{}` should be squared.",
    "np.sqrt({})": "`{}` needs a square root.",
    "np.mean({})": "`{}` has a number for each row. Take their mean.",
    "np.sum({})": "`{}` has several numbers. Add them up.",
    "np.sign({})": "Only the sign of `{}` should count, and not its size.",
    "2 * ({})": "A factor of 2 is missing from `{}`.",
    "({}) / 2": "`{}` is twice what it should be.",
    "({}) + 1": "`{}` is one too small.",
    "({}) - 1": "`{}` is one too large.",
    "1 - ({})": "Where you have `{0}`, it should be 1 − {0}.",
    "range({})": "A loop cannot run over the number `{0}`. Use range({0}).",
    "len({})": "`{0}` is the data itself. To count its rows, use len({0}).",
    "range(len({}))": "The loop runs over the entries of `{}`, and not over their positions.",
    "max(0, {})": "`{}` can go below 0. Stop it at 0.",
}
_MISSING_WITH_NAME = {
    "({0}) / len({1})": "`{0}` is a total. Divide it by the number of rows, to make a mean.",
    "({0}) * {1}": "`{0}` should be multiplied by `{1}`.",
    "({0}) / {1}": "`{0}` should be divided by `{1}`.",
    "({0}) * (1 - {1})": "`{0}` needs its share, 1 − {1}.",
    "({0}) + {1}": "`{1}` should be added to `{0}`.",
    "({0}) - {1}": "`{1}` should be subtracted from `{0}`.",
    "{1} - ({0})": "`{0}` should be subtracted from `{1}`.",
    "({0}) ** (1.0 * {1})": "`{0}` should be raised to the power `{1}`.",
}


def _parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _with(node: Any, **fields: Any) -> Any:
    twin = copy(node)
    vars(twin).update(fields)
    return twin


def calls(node: Any, names: list[str]) -> Iterator[Edit]:
    """Brackets that are missing, or of the wrong kind."""
    if isinstance(node, ast.Name):
        for name in names:
            yield (
                _parsed(f"{node.id}({name})"),
                f"`{node.id}` is a function. To get its value, call it: {node.id}({name}).",
            )
    if isinstance(node, ast.Attribute):
        for inside in ("", "axis=0"):
            yield (
                _parsed(f"{code(node)}({inside})"),
                f"`{code(node)}` is not called. Write {code(node)}({inside}).",
            )
    if isinstance(node, ast.Subscript):
        yield (
            ast.Call(node.value, [node.slice], []),
            f"`{code(node.value)}` is a function. Call it with ( ), not [ ].",
        )
    if isinstance(node, ast.Call) and len(node.args) == 1:
        left, right = code(node.func), code(node.args[0])
        yield (
            _parsed(f"({left}) * ({right})"),
            f"Python reads `{code(node)}` as a call. To multiply, write the *.",
        )
        yield _parsed(f"({left})[{right}]"), f"To pick entries from `{left}`, use [ ], not ( )."


def operators(node: Any, _: list[str]) -> Iterator[Edit]:
    if isinstance(node, ast.BinOp):
        for operator, message in _OPERATORS.get(type(node.op), {}).items():
            yield _with(node, op=operator()), message.format(node=code(node))
        if isinstance(node.op, ast.Mult):
            power = ast.BinOp(ast.Constant(1.0), ast.Mult(), node.right)  # whole numbers could grow for ever
            yield ast.BinOp(node.left, ast.Pow(), power), f"`{code(node)}` multiplies. For a power, write **."
        yield _with(node, left=node.right, right=node.left), f"The two sides of `{code(node)}` are swapped."
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        for test, symbol in _TESTS.items():
            yield (
                _with(node, ops=[test()]),
                f"The test `{code(node)}` picks the wrong cases. It needs {symbol}.",
            )
    if isinstance(node, ast.BoolOp):
        other = ast.Or() if isinstance(node.op, ast.And) else ast.And()
        yield _with(node, op=other), f"`{code(node)}` mixes up `and` with `or`."


def _pushed_in(node: Any, side: str, operate: Callable[[Any], Any]) -> Iterator[Any]:
    """Copies of node with the operation applied further and further inside it, along one side."""
    if isinstance(node, ast.BinOp):
        inner = getattr(node, side)
        yield from (_with(node, **{side: new}) for new in (operate(inner), *_pushed_in(inner, side, operate)))
    elif isinstance(node, ast.Call) and len(node.args) == 1:
        yield _with(node, args=[operate(node.args[0])])


def brackets(node: Any, _: list[str]) -> Iterator[Edit]:
    """The right operations in the wrong order."""
    regrouped: list[Any] = []
    if isinstance(node, ast.BinOp):
        regrouped += _pushed_in(node.left, "right", lambda part: _with(node, left=part))
        regrouped += _pushed_in(node.right, "left", lambda part: _with(node, right=part))
    if isinstance(node, ast.Call) and len(node.args) == 1 and isinstance(inner := node.args[0], ast.BinOp):
        regrouped.append(_with(inner, left=_with(node, args=[inner.left])))
    for new in regrouped:
        yield new, f"Brackets are missing or misplaced. `{code(node)}` is not the same as `{code(new)}`."


def functions(node: Any, _: list[str]) -> Iterator[Edit]:
    if isinstance(node, ast.Tuple | ast.List) and len(node.elts) == 2:
        yield _with(node, elts=node.elts[::-1]), f"The two parts of `{code(node)}` are in the wrong order."
    if not isinstance(node, ast.Call):
        return
    owner, _dot, name = code(node.func).rpartition(".")
    for other, fault in _FUNCTIONS.get(name, {}).items():
        for place in [owner + "."] if owner else ["", "np."]:
            yield _with(node, func=_parsed(place + other)), f"`{code(node)}` {fault}."
    if owner == "math":
        yield (
            _with(node, func=_parsed(f"np.{name}")),
            f"math.{name} takes one number. For an array, use np.{name}.",
        )
    others = [keyword for keyword in node.keywords if keyword.arg != "axis"]
    for axis, what in enumerate(["column", "row"]):
        keywords = [*others, ast.keyword("axis", ast.Constant(axis))]
        yield (
            _with(node, keywords=keywords),
            f"`{code(node)}` should give a number for each {what}. Use axis={axis}.",
        )
    if name == "enumerate":
        yield (
            _with(node, args=node.args[:1], keywords=[ast.keyword("start", ast.Constant(1))]),
            "Count from 1: pass start=1.",
        )
    for args in permutations(node.args) if 1 < len(node.args) < 4 else ():
        yield _with(node, args=list(args)), f"The arguments of `{code(node)}` are in the wrong order."


def wrong_name(node: Any, names: list[str]) -> Iterator[Edit]:
    for name in names if isinstance(node, ast.Name | ast.Constant) else ():
        yield _parsed(name), f"You use `{code(node)}` where `{name}` belongs."
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        for value in (0, 1, 2, node.value - 1, node.value + 1, 2 * node.value):
            yield ast.Constant(value), f"The number {node.value} should be {value:g}."


def extra(node: Any, _: list[str]) -> Iterator[Edit]:
    """Something done that should not be."""
    if isinstance(node, ast.BinOp):
        for kept, dropped in [(node.left, node.right), (node.right, node.left)]:
            part = "The power" if isinstance(node.op, ast.Pow) else f"`{code(dropped)}`"
            yield kept, f"{part} does not belong in `{code(node)}`."
    inner = [getattr(node, "operand", None), getattr(node, "value", None), *getattr(node, "args", [])[:1]]
    inner += [getattr(getattr(node, "func", None), "value", None), *getattr(node, "elts", [])[:1]]
    for core in inner:
        if isinstance(core, ast.expr):
            yield core, f"`{code(node)}` should be plain `{code(core)}`."


def missing(node: Any, _: list[str]) -> Iterator[Edit]:
    for form, message in _MISSING.items():
        yield _parsed(form.format(code(node))), message.format(code(node))


def missing_name(node: Any, names: list[str]) -> Iterator[Edit]:
    for form, message in _MISSING_WITH_NAME.items():
        for name in names:
            yield _parsed(form.format(code(node), name)), message.format(code(node), name)


IN_AN_EXPRESSION = (calls, operators, brackets, functions, wrong_name, extra, missing, missing_name)


def _line(statement: ast.stmt) -> str:
    return f"`{code(statement).splitlines()[0]}`"


def in_a_block(block: list[Any], names: list[str]) -> Iterator[Edit]:
    """Lines that are of the wrong kind, in the wrong place, or missing."""
    for i, line in enumerate(block):
        before, after = block[:i], block[i + 1 :]
        for replacement, message in _in_a_line(line, names):
            yield [*before, *replacement, *after], message
        if not isinstance(line, ast.For | ast.While | ast.If):
            continue
        what, body = "`if`" if isinstance(line, ast.If) else "loop", line.body
        for j, inner in enumerate(body):
            emptied = _with(line, body=body[:j] + body[j + 1 :] or [ast.Pass()])
            early = "ends the function on the first pass" if isinstance(inner, ast.Return) else "is inside it"
            yield (
                [*before, emptied, inner, *after],
                f"{_line(inner)} belongs after the {what}, but {early}. Indent it less.",
            )
            if what == "loop":
                yield (
                    [*before, inner, emptied, *after],
                    f"{_line(inner)} is inside the loop, so it starts afresh at every pass. Put it above.",
                )
        for count in range(1, len(after) + 1):
            yield (
                [*before, _with(line, body=body + after[:count]), *after[count:]],
                f"{_line(after[0])} is outside the {what}. Indent it, so that it is inside.",
            )
        for j, outer in enumerate(before if what == "loop" else []):
            for moved in ([outer, *body], [*body, outer]):
                message = f"{_line(outer)} is worked out only once, above the loop. It must be done again at every pass."
                yield [*before, _with(line, body=moved), *after], message
                yield [*before[:j], *before[j + 1 :], _with(line, body=moved), *after], message
        for name in names if what == "loop" else []:
            (count_up,) = ast.parse(f"{name} += 1").body
            for grown in ([count_up, *body], [*body, count_up]):
                yield (
                    [*before, _with(line, body=grown), *after],
                    f"`{name}` never grows. Add 1 to it at every pass.",
                )
    for i, j in permutations(range(len(block)), 2):
        rest = block[:i] + block[i + 1 :]
        first, second = (block[i], block[j]) if j < i else (block[j], block[i])
        yield (
            [*rest[:j], block[i], *rest[j:]],
            f"The lines are in the wrong order: {_line(first)} must come before {_line(second)}.",
        )
    for name in names:
        yield (
            ast.parse(f"{name} = 0").body + block,
            f"`{name}` is never given a first value. Set it to 0 above the loop.",
        )
        yield (
            block + ast.parse(f"return {name}").body,
            f"Your function works out `{name}`, but never returns it.",
        )
        yield (
            block + ast.parse(f"yield {name}").body,
            f"Your function never yields. Hand `{name}` back at each pass.",
        )
    for i, line in enumerate(block):
        yield block[:i] + block[i + 1 :] or [ast.Pass()], f"The line {_line(line)} should not be there."


def _in_a_line(line: Any, names: list[str]) -> Iterator[Edit]:
    value = getattr(line, "value", None)
    if isinstance(line, ast.Return):
        yield (
            [ast.Expr(ast.Yield(value))],
            "`return` ends the function at once. A generator hands back values with `yield`.",
        )
    if isinstance(line, ast.Continue | ast.Pass):
        yield [ast.Break()], f"{_line(line)} does not end the loop. Use `break`."
    if isinstance(line, ast.Expr) and isinstance(value, ast.Yield):
        yield [ast.Return(value.value)], "This function should `return` its result, and not yield it."
        for name in names:
            yield (
                ast.parse(f"{name} = {code(value.value or ast.Constant(None))}; yield {name}").body,
                f"You yield the new value but never store it in `{name}`, so every pass starts from the first one.",
            )
    elif (
        isinstance(line, ast.Expr)
        and isinstance(value, ast.Call)
        and code(value.func) == "print"
        and value.args
    ):
        for kind, new in [
            ("return", ast.Return(value.args[-1])),
            ("yield", ast.Expr(ast.Yield(value.args[-1]))),
        ]:
            yield [new], f"`print` only shows a value. To hand it back, use `{kind}`."
    elif isinstance(line, ast.Expr):
        yield (
            [ast.Return(value)],
            f"{_line(line)} is worked out and then thrown away. Put `return` before it.",
        )
        for name in names:
            yield (
                ast.parse(f"{name} = {code(line)}").body,
                f"{_line(line)} is worked out but not stored. Write `{name} = ` before it.",
            )
    if isinstance(line, ast.AugAssign):
        left, right = code(line.target), code(line.value)
        yield (
            ast.parse(f"{left} = {right}").body,
            f"{_line(line)} counts the old `{left}` twice. Use a plain =.",
        )
        for operator, message in _OPERATORS.get(type(line.op), {}).items():
            yield [_with(line, op=operator())], message.format(node=code(line))
    if isinstance(line, ast.Assign) and isinstance(line.targets[0], ast.Name):
        left, right = code(line.targets[0]), code(line.value)
        for sign, verb in [("+", "add to"), ("-", "subtract from")]:
            yield (
                ast.parse(f"{left} = {left} {sign} ({right})").body,
                f"{_line(line)} throws the old `{left}` away. It should {verb} it.",
            )
        for name in names:
            yield (
                [line, *ast.parse(f"{name} = {left}").body],
                f"The new value goes into `{left}`, so `{name}` itself never changes.",
            )
