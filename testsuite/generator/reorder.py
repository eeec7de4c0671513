"""Holds `parallel` verdicts on random loops against runs of their iterations in other orders.

Each loop is profiled as written. Those found parallel are then built again with the copies that
their variables' classes ask for, and run in reverse and shuffled. Both must leave what the serial
loop left. usage: reorder.py SEED...; it prints how many loops and classes it confirmed, as JSON.
"""

import collections
import json
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LOOPS = 150
SCALARS = ["s", "t", "u"]
SIZES = {"a": 40, "b": 40, "w": 4}
NAMES = SCALARS + list(SIZES)
COMBINE = {"+": "x + y", "*": "x * y", "^": "x ^ y", "|": "x | y", "&": "x & y",
           "max": "x > y ? x : y", "min": "x < y ? x : y"}
IDENTITY = {"*": "1", "&": "-1", "min": "-1"}

PRELUDE = """#include <stdio.h>
#include <string.h>
typedef unsigned long T;
enum { N = 16 };
static const int shuffled[N] = {5, 12, 0, 15, 9, 3, 7, 14, 1, 10, 6, 13, 2, 8, 4, 11};
static const T poison = 0xdeadbeefdeadbeef;
static void add(T* to, T value) { *to += value; }
static void set(T* to, T value) { *to = value; }
static void fill(T* to, int size, T first) { while (size--) *to++ = first = first * 69069 % 1009; }
static T hash(const T* from, int size, T sum) { while (size--) sum = sum * 31 + *from++; return sum; }
#define EACH(v) for (unsigned e = 0; e < sizeof(v) / sizeof(T); e++)
#define AT(v) ((T*)&(v))[e]
"""

Variable = dict[str, Any]


@dataclass
class Loop:
    body: str
    statics: list[str]
    live: list[str]


def random_loop(rng: random.Random) -> Loop:
    names = rng.sample(NAMES, rng.randint(2, 4))

    def place() -> str:
        name = rng.choice(names)
        if name == "w":
            return f"w[{rng.choice(['0', '0', '1', 'i % 4', 'shuffled[i] / 4'])}]"
        far = ["i + 1", "i + 16", "2 * i", "15 - i", "shuffled[i]", "0", "i / 2"]
        return name if name in SCALARS else f"{name}[{rng.choice(['i'] * 8 + far)}]"

    def value() -> str:
        return rng.choice([place(), f"{place()} * 3 + i", "shuffled[i] * 77ul", "i + 2ul"])

    def statement() -> str:
        to, term = place(), value()
        text = rng.choice([
            f"{to} = {term};", f"{to} = {term};", f"set(&{to}, {term});", f"add(&{to}, {term});",
            f"{to} {rng.choice('+-*^|&')}= {term};", f"{to} = ({term}) - {to};",
            f"if ({term} {rng.choice('<>')} {to}) {to} = {term};", f"{to} = {to} * 2 + {term};",
            f"{to} = {term}; {place()} {rng.choice(['=', '+='])} {to};",
            f"for (int j = 0; j < {rng.choice(['4', 'i % 4'])}; j++) w[j] = {term} + j;",
        ])
        guard = rng.choice(["i % 3 == 0", "i == 0", "i > 0", "i < 15", "i == 7", f"{place()} % 2"])
        return f"if ({guard}) {{ {text} }}" if rng.random() < 0.25 else text

    body = " ".join(statement() for _ in range(rng.randint(1, 3)))
    return Loop(body, [n for n in NAMES if rng.random() < 0.3],
                [n for n in NAMES if rng.random() < 0.6])


def declaration(name: str) -> str:
    return f"T {name}[{SIZES[name]}];" if name in SIZES else f"T {name};"


def function(name: str, loop: Loop, code: str) -> str:
    """On one line. Scalars stay in registers unless the loop takes their address."""
    start = "".join(("static " if n in loop.statics else "") + declaration(n) +
                    (f"fill({n}, {SIZES[n]}, {k});" if n in SIZES else f"{n} = {k * 101};")
                    for k, n in enumerate(NAMES, 1))
    end = "".join(f"r = hash({n}, {SIZES[n]}, r);" if n in SIZES else f"r = r * 31 + {n};"
                  for n in loop.live)
    return f"T {name}(void) {{ {start} {code} T r = 0; {end} return r; }}\n"


def reordered(body: str, variables: list[Variable], order: str, threads: int) -> str:
    """Iteration `i` works on the copies of thread `i % threads`."""
    before, enter, leave, after = "", "", "", ""
    for variable in variables:
        name, kind, update = variable["name"], variable["class"], variable.get("operator")
        own, result = f"{name}_of[i % {threads}]", f"{name}_result"
        first = IDENTITY.get(update, "0") if update else "poison"
        # The copy back would spoil the elements of an array that the loop leaves alone.
        if "first" in kind or (kind == "lastprivate" and name in SIZES):
            first = f"AT({name})"
        before += (f"typeof({name}) {name}_of[N], {result}; int {name}_by = -1; EACH({name}) {{"
                   f" AT({result}) = AT({name}); for (int i = 0; i < N; i++) AT({name}_of[i]) ="
                   f" {first}; }}")
        enter += f"{declaration(name)} EACH({name}) AT({name}) = AT({own});"
        if kind == "conditional-lastprivate":
            enter += f"{name} = poison;"
            leave += f"if ({name} != poison && i > {name}_by) {result} = {name}, {name}_by = i;"
        elif "last" in kind:
            leave += f"if (i == N - 1) EACH({name}) AT({result}) = AT({name});"
        elif update:
            after += (f"for (int i = 0; i < N; i++) EACH({name}) {{ T x = AT({result}),"
                      f" y = AT({name}_of[i]); AT({result}) = {COMBINE[update]}; }}")
        leave += f"EACH({name}) AT({own}) = AT({name});"
        after += f"EACH({name}) AT({name}) = AT({result});"
    return f"{before} for (int k = 0; k < N; k++) {{ int i = {order}; {enter} {body} {leave} }} {after}"


def run(*words: str) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def write_program(path: str, functions: dict[str, str]) -> None:
    calls = "".join(f'printf("%lu\\n", {name}());' for name in functions)
    Path(path).write_text(PRELUDE + "".join(functions.values()) + f"int main(void) {{ {calls} }}\n")


def confirm(seed: int, counts: collections.Counter[str]) -> None:
    rng = random.Random(seed)
    loops = {f"f{k}": random_loop(rng) for k in range(LOOPS)}
    write_program("serial.c", {
        name: function(name, loop, f"for (int i = 0; i < N; i++) {{ {loop.body} }}")
        for name, loop in loops.items()})
    run("tbda", "cc", "gcc", "serial.c", "-o", "serial")
    expected = dict(zip(loops, run("tbda", "run", "-o", "serial.tbda", "--", "./serial").split()))

    functions = {}
    for found in json.loads(run("tbda", "report", "serial.tbda", "--format=json"))["loops"]:
        name = found["function"]
        if name not in loops or found["parent"] is not None or found["verdict"] != "parallel":
            continue
        copied = [v for v in found["variables"]
                  if not v["local"] and v["class"] not in ("read-only", "shared", "induction")]
        if any(not v["fits_clause"] and v["class"] != "reduction" for v in copied):
            counts["skipped"] += 1
            continue
        # A reduction that no clause covers stays shared, which in one thread is like being atomic.
        copied = [v for v in copied if v["fits_clause"]]
        counts.update(["parallel"] + [v["class"] for v in copied])
        for suffix, order, threads in [("reverse", "N - 1 - k", 16), ("shuffled", "shuffled[k]", 3)]:
            code = reordered(loops[name].body, copied, order, threads)
            functions[f"{name}_{suffix}"] = function(f"{name}_{suffix}", loops[name], code)
    write_program("reordered.c", functions)
    run("gcc", "reordered.c", "-o", "reordered")
    for variant, result in zip(functions, run("./reordered").split(), strict=True):
        name = variant.split("_")[0]
        if result != expected[name]:
            sys.exit(f"seed {seed}: {variant} in reordered.c differs: {loops[name]}")


def main() -> None:
    counts: collections.Counter[str] = collections.Counter()
    for seed in sys.argv[1:]:
        confirm(int(seed), counts)
    print(json.dumps(counts))


main()
