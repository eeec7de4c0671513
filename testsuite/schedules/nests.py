"""Seeded random loop nests, and their text in C, C++ and Fortran.

A nest works on the matrices a, b and c, the vectors x and y, and the scalars s and t. Its counters
stay below 24, and its subscripts below SIDE.
"""

import random
from dataclasses import dataclass, field, replace

SIDE = 64
COUNTERS = "ijkl"


@dataclass(frozen=True)
class Element:
    array: str
    subscripts: tuple[str, ...]


@dataclass(frozen=True)
class Formula:
    """Its text has {} for each operand. Names in capitals depend on the language."""

    text: str
    operands: tuple["Value", ...] = ()


Value = Element | Formula


@dataclass(frozen=True)
class Assignment:
    target: Value
    value: Value


@dataclass(frozen=True)
class Choice:
    condition: Formula
    body: list["Statement"]
    otherwise: list["Statement"] = field(default_factory=list)


@dataclass(frozen=True)
class Loop:
    counter: str
    first: str
    end: str  # the first value that it does not take, counting upwards
    step: int  # a negative one takes the same values, from the top
    body: list["Statement"]


Statement = Assignment | Choice | Loop


class Inventor:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._deepest = self._random.choice([1, 2, 2, 2, 3, 3, 3])
        self._oddness = self._random.choice([0.0, 0.1, 0.3])
        self._statements_left = self._random.randint(1, 4)
        self._matrices = self._random.choice(["abc", "abc", "ab", "a"])

    def nests(self) -> list[Statement]:
        return [self._loop("") for _ in range(self._random.choice([1, 1, 1, 2]))]

    def _is_odd(self) -> bool:
        return self._random.random() < self._oddness

    def _loop(self, outer: str, extra: Statement | None = None) -> Loop:
        choose = self._random.choice
        counter = COUNTERS[len(outer)]
        first, end = choose("001"), choose("nnm")
        if outer and self._random.random() < 0.3:
            first, end = choose(
                [(choose(outer), end), (f"{outer[-1]} + 1", end), (first, choose(outer))]
            )
        elif self._is_odd():
            end = choose(["7", "(n + 1) / 2", "MIN(n, m)"])
        step = choose([2, 3, -1, -1]) if self._is_odd() else 1
        body = [extra] if extra else self._body(outer + counter)
        return Loop(counter, first, end, step, body)

    def _body(self, counters: str) -> list[Statement]:
        body: list[Statement] = []
        is_innermost = len(counters) == self._deepest
        if not is_innermost and self._random.random() < 0.25:
            inner = counters + COUNTERS[len(counters)]
            scalar = Formula(self._random.choice("st"))
            update = Assignment(scalar, Formula("{} + {}", (scalar, self._product(inner))))
            body = [
                self._loop(counters, update),
                Assignment(self._element(counters), Formula("{} * QUARTER", (scalar,))),
            ]
            if not self._is_odd():
                body.insert(0, Assignment(scalar, self._element(counters)))
        elif not is_innermost and self._random.random() < 0.15:
            body = self._loops_with_scratch(counters)
        else:
            body = [self._statement(counters) if is_innermost else self._loop(counters)]
        while self._statements_left > 1 and self._random.random() < 0.5:
            self._statements_left -= 1
            is_loop = not is_innermost and self._random.random() < 0.5
            more = self._loop(counters) if is_loop else self._statement(counters)
            body.insert(self._random.randint(0, len(body)), more)
        return body

    def _loops_with_scratch(self, counters: str) -> list[Statement]:
        """One fills x and the next reads it, mostly just where it was filled."""
        inner = counters + COUNTERS[len(counters)]
        scratch = Element("x", (inner[-1],))
        mirrored = Element("c", (inner[-2], f"24 - {inner[-1]}"))  # so that they cannot be fused
        value = Formula("{} * HALF + {} * QUARTER", (mirrored, self._operand(inner)))
        filling = self._loop(counters, Assignment(scratch, value))
        read = Element("x", (self._subscript(inner[-1], inner),)) if self._is_odd() else scratch
        use = Assignment(Element("c", (inner[-2], inner[-1])), Formula("{} * HALF", (read,)))
        using = self._loop(counters, use) if self._is_odd() else replace(filling, body=[use])
        return [filling, using]

    def _statement(self, counters: str) -> Statement:
        if not self._is_odd():
            return self._assignment(counters)
        u, v = self._random.choice(counters), self._random.choice(counters + "nm")
        condition = self._random.choice(
            [
                Formula(f"{u} + 2 < {v}"),
                Formula(f"{u} == {v}"),
                Formula(f"MOD({u}, 2) == 0"),
                Formula("{} > {}", (self._element(counters), self._operand(counters))),
                Formula(f"{u} > 1 AND {{}} > 0", (self._element(counters),)),
            ]
        )
        otherwise: list[Statement] = [self._assignment(counters)] * self._random.randint(0, 1)
        return Choice(condition, [self._assignment(counters)], otherwise)

    def _assignment(self, counters: str) -> Assignment:
        target: Value = (
            Formula(self._random.choice("st")) if self._is_odd() else self._element(counters)
        )
        if self._random.random() < 0.5:
            return Assignment(target, Formula("{} * HALF + {}", (target, self._product(counters))))
        operands = tuple(self._operand(counters) for _ in range(3))
        text = self._random.choice(
            ["({} + {} - {}) * QUARTER", "MAX({}, {}) * HALF - {} * QUARTER"]
        )
        return Assignment(target, Formula(text, operands))

    def _product(self, counters: str) -> Formula:
        """It is small, so that no error is lost in an overflow."""
        operands = (self._operand(counters), self._operand(counters))
        return Formula(
            "SQUASH({} * {})"
            if self._random.random() < 0.2
            else "{} * QUARTER - {} * QUARTER * HALF",
            operands,
        )

    def _operand(self, counters: str) -> Value:
        if not self._is_odd():
            return self._element(counters)
        return Formula(
            self._random.choice(["s", "t", f"REAL({counters[-1]} * {counters[0]}) * QUARTER"])
        )

    def _element(self, counters: str) -> Element:
        if self._random.random() < 0.2:
            return Element(
                self._random.choice("xy"),
                (self._subscript(self._random.choice(counters), counters),),
            )
        pair = self._random.sample(counters, 2) if len(counters) > 1 else [counters, "3"]
        if self._random.random() < 0.6:
            pair.sort()
        return Element(
            self._random.choice(self._matrices),
            tuple(self._subscript(one, counters) for one in pair),
        )

    def _subscript(self, counter: str, counters: str) -> str:
        if self._is_odd():
            other = self._random.choice(counters)
            return self._random.choice(
                [f"2 * {counter}", f"{counter} + {other}", f"24 - {counter}", "n", "0"]
            )
        return counter + self._random.choice(["", "", "", " + 1", " + 2"])
