"""Programs that run random nests on many inputs.

Each prints a hash of all its data after each run of a nest, and on standard error which nests ran
rescheduled code.
"""

import random
import re

from nests import SIDE, Assignment, Choice, Element, Inventor, Statement, Value

# n, m, the length of a row, and the distance of the arrays. Fortran's arguments never overlap.
APART = SIDE * SIDE
INPUTS = [
    (0, 0, SIDE, APART),
    (0, 5, SIDE, APART),
    (1, 1, SIDE, APART),
    (2, 3, SIDE, APART),
    (7, 0, SIDE, APART),
    (9, 13, SIDE, APART),
    (16, 16, SIDE, APART),
    (23, 19, SIDE, APART),
    (21, 23, 51, APART),
]
OVERLAPPING = [
    (11, 12, SIDE, 0),
    (13, 9, SIDE, 1),
    (12, 12, SIDE, 3 * SIDE + 2),
    (14, 11, 5, APART),
    (9, 9, 0, APART),
    (17, 17, 17, APART),
]


class Printer:
    words: dict[str, str] = {}

    def element(self, element: Element) -> str:
        raise NotImplementedError

    def value(self, value: Value) -> str:
        if isinstance(value, Element):
            return self.element(value)
        return self.text(value.text).format(*map(self.value, value.operands))

    def text(self, text: str) -> str:
        return re.sub("[A-Z]+", lambda word: self.words.get(word[0], word[0]), text)


class CPrinter(Printer):
    words = {"AND": "&&"}
    suffix = ".c"
    forms = ["flat", "flat", "variable", "fixed", "members"]

    def __init__(self, seed: int) -> None:
        choose = random.Random(seed).choice
        self.form = choose(self.forms)
        self.real = choose(["double", "double", "float"])
        self.counter = choose(["int", "int", "int", "long", "unsigned", "size_t"])
        self.is_held = self.form in ("members", "vector")

    def text(self, text: str) -> str:
        text = super().text(text)
        return re.sub(r"\b[nm]\b", rf"({self.counter})d->\g<0>", text) if self.is_held else text

    def element(self, element: Element) -> str:
        *row, column = (f"({self.text(one)})" for one in element.subscripts)
        array = f"d->{element.array}" if self.is_held else element.array
        if row and self.form in ("variable", "fixed"):
            return f"{array}[{row[0]}][{column}]"
        return (
            f"{array}[{row[0]} * {'d->w' if self.is_held else 'w'} + {column}]"
            if row
            else f"{array}[{column}]"
        )

    def lines(self, body: list[Statement]) -> list[str]:
        lines = []
        for one in body:
            if isinstance(one, Assignment):
                lines += [f"{self.value(one.target)} = {self.value(one.value)};"]
            elif isinstance(one, Choice):
                lines += [
                    f"if ({self.value(one.condition)}) {{",
                    *self.lines(one.body),
                    "} else {",
                    *self.lines(one.otherwise),
                    "}",
                ]
            else:
                v, first, end = one.counter, self.text(one.first), self.text(one.end)
                header = f"{v} = {first}; {v} < {end}; {v} += {one.step}"
                if one.step < 0:
                    is_signed = self.counter in ("int", "long")
                    header = (
                        f"{v} = {end} - 1; {v} >= {first}; {v}--"
                        if is_signed
                        else f"{v} = {end}; {v}-- > {first};"
                    )
                lines += [f"for ({header}) {{", *self.lines(one.body), "}"]
        return lines

    def function(self, seed: int) -> str:
        real, counter = self.real, self.counter
        pointers = ", ".join(f"({real}*)pool + {k} * gap" for k in range(5))
        if self.form == "vector":
            parameters = f"Vectors<{real}>* d"
            call = f"Vectors<{real}> d(n, m, w); nest{seed}(&d); d.keep();"
        elif self.is_held:
            parameters = f"struct Held_{real}* d"
            call = f"struct Held_{real} d = {{{pointers}, n, m, w}}; nest{seed}(&d);"
        else:
            shape = {"variable": "{}[][w]", "fixed": f"{{}}[][{SIDE}]"}.get(self.form, "*{}")
            matrices = ", ".join(f"{real} {shape.format(name)}" for name in "abc")
            parameters = f"{counter} n, {counter} m, {counter} w, {matrices}, {real}* x, {real}* y"
            if self.form != "flat":
                pointers = re.sub(r"\(\w+\*\)pool \+ [012] \* gap", r"(void*)(\g<0>)", pointers)
            width = "w + !w" if self.form == "variable" else "w"
            call = f"nest{seed}(n, m, {width}, {pointers});"
        body = "\n".join(self.lines(Inventor(seed).nests()))
        results = "results[0] = s; results[1] = t; results[2] = i + j;" if seed % 3 == 0 else ""
        return f"""
__attribute__((noipa)) void nest{seed}({parameters}) {{
{counter} i = 0, j = 0, k = 0;
{real} s = 0.25, t = -0.5;
{body}
{results}
}}
static void run{seed}(int n, int m, int w, int gap) {{
  fill_pool(sizeof({real}));
  {call}
  hash_pool(sizeof({real}));
}}
"""

    @classmethod
    def program(cls, seeds: range) -> str:
        functions = "".join(cls(seed).function(seed) for seed in seeds)
        runs = "".join(f"  try_nest({seed}, run{seed});\n" for seed in seeds)
        inputs = ", ".join("{%d, %d, %d, %d}" % one for one in INPUTS + OVERLAPPING)
        return f'#define INPUTS {inputs}\n#include "driver.h"\n{functions}\nint main(void) {{\n{runs}}}\n'


class CxxPrinter(CPrinter):
    suffix = ".cpp"
    forms = ["flat", "vector", "vector", "members"]


class FortranPrinter(Printer):
    words = {
        "AND": ".and.",
        "HALF": "0.5d0",
        "QUARTER": "0.25d0",
        "REAL": "dble",
        "SQUASH": "0.01d0 * abs",
    }
    suffix = ".f90"
    shapes = [("(0:w - 1, 0:*)", "(0:*)"), ("(0:, 0:)", "(0:)"), (f"(0:{SIDE - 1}, 0:*)", "(0:*)")]

    def element(self, element: Element) -> str:
        return f"{element.array}({', '.join(reversed(element.subscripts))})"

    def lines(self, body: list[Statement]) -> list[str]:
        lines = []
        for one in body:
            if isinstance(one, Assignment):
                lines += [f"{self.value(one.target)} = {self.value(one.value)}"]
            elif isinstance(one, Choice):
                lines += [
                    f"if ({self.value(one.condition)}) then",
                    *self.lines(one.body),
                    "else",
                    *self.lines(one.otherwise),
                    "end if",
                ]
            else:
                ends = [one.first, f"{one.end} - 1"][:: 1 if one.step > 0 else -1]
                lines += [
                    f"do {one.counter} = {ends[0]}, {ends[1]}, {one.step}",
                    *self.lines(one.body),
                    "end do",
                ]
        return lines

    def function(self, seed: int) -> str:
        matrix, vector = random.Random(seed).choice(self.shapes)
        body = "\n".join(self.lines(Inventor(seed).nests()))
        results = "results = [s, t, dble(i + j)]" if seed % 3 == 0 else ""
        return f"""
subroutine nest{seed}(n, m, w, a, b, c, x, y)
integer :: n, m, w, i, j, k
real(8) :: a{matrix}, b{matrix}, c{matrix}, x{vector}, y{vector}, s, t
i = 0; j = 0; k = 0; s = 0.25d0; t = -0.5d0
{body}
{results}
end subroutine
"""

    @classmethod
    def program(cls, seeds: range) -> str:
        functions = "".join(cls().function(seed) for seed in seeds)
        sizes = ", ".join(f"{n}, {m}, {w}" for n, m, w, _ in INPUTS)
        runs = "".join(
            f"""
runs = 0
do input = 1, size(sizes, 2)
  call fill(input)
  tbda_rescheduled_runs = 0
  call nest{seed}(sizes(1, input), sizes(2, input), sizes(3, input), pool(::every, :, 1), pool(::every, :, 2), &
    pool(::every, :, 3), pool(::every, 1, 4), pool(::every, 2, 4))
  runs = runs + tbda_rescheduled_runs
  call show({seed})
end do
write (0, '(i0, 1x, i0)') {seed}, runs
"""
            for seed in seeds
        )
        return f"""
module nests
use iso_c_binding
implicit none
integer(c_int), bind(c), volatile :: tbda_rescheduled_runs
real(8) :: pool({2 * SIDE}, {SIDE}, 4), results(3)
integer :: every
contains
{functions}
subroutine fill(input)
integer :: input, at
pool = reshape([(mod(at * 7919, 1009) / 504.5d0 - 1, at = 1, size(pool))], shape(pool))
results = 0
every = merge(2, 1, input == 6)
end subroutine
subroutine show(seed)
integer :: seed, at
integer(8) :: words(size(pool) + 3), hash
words = transfer([reshape(pool, [size(pool)]), results], words)
hash = 0
do at = 1, size(words)
  hash = ieor(ishftc(hash, 7), words(at))
end do
print '(i0, 1x, i0)', seed, hash
end subroutine
end module
use nests
integer :: input, runs, sizes(3, {len(INPUTS)}) = reshape([{sizes}], [3, {len(INPUTS)}])
{runs}
end
"""
