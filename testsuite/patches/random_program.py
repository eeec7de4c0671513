"""Makes the program of a seed: chooses its language, draws its kernels and lays out their text."""

import random
import re
from dataclasses import dataclass, replace

import c_bodies
import c_loops
import cpp_pieces
import fortran_bodies
import fortran_loops
from kernels import Grammar, Kernel, random_kernel
from pieces import Piece

SUFFIXES = {"c": ".c", "c++": ".cpp", "fortran": ".f90", "fixed-form": ".f"}
SHARES = {"c": 9, "c++": 4, "fortran": 4, "fixed-form": 3}
VECTOR_SHARE = 0.2
KINDS = ("int", "long", "float", "double")
SUBSCRIPTS = {1: "ROW", 2: "(ROW) * stride + COLUMN"}
INCLUDES = {"stddef.h": "size_t", "stdbool.h": "bool", "limits.h": "INT_MAX", "errno.h": "errno",
            "fenv.h": "fesetround", "string.h": "memcpy", "vector": "std::vector",
            "math.h": "sqrt|fabs|fmax|sin|exp|log|nearbyint|lgamma"}


@dataclass(frozen=True)
class Program:
    language: str
    kernels: list[Kernel]
    text: str
    loop_lines: list[int]  # Of each kernel's outermost loop.
    optimization: str  # Of the profiled build.


def c_frame(storage: Piece, joined: Piece) -> str:
    code = "\n".join([joined.before, joined.body, joined.after])
    return f"{joined.top}\n{storage.body.replace('CODE', code)}"


def fortran_frame(storage: Piece, joined: Piece) -> str:
    code = "\n".join([joined.declare, joined.before, joined.body, joined.after,
                      joined.helpers and f"contains; {joined.helpers}"])
    return f"module dataNUMBER; {joined.top}; end module; {storage.body.replace('CODE', code)}"


C = Grammar({kind: kind for kind in KINDS}, c_loops.HEADERS,
            {rank: c_loops.STORAGES[rank] + c_loops.VARIABLE_LENGTH[rank] for rank in SUBSCRIPTS},
            dict(c_bodies.MAINS), c_bodies.SIDES, c_bodies.WHOLES, c_bodies.SMALL, c_bodies.VALUES,
            c_frame)
CPP = replace(C, headers=c_loops.HEADERS + cpp_pieces.HEADERS,
              storages={rank: c_loops.STORAGES[rank] + cpp_pieces.storages(at)
                        for rank, at in SUBSCRIPTS.items()},
              sides=c_bodies.SIDES + cpp_pieces.SIDES,
              wholes=c_bodies.WHOLES + cpp_pieces.WHOLES * 2)
CPP_WITH_VECTOR = replace(CPP, wholes=cpp_pieces.VECTOR_WHOLES,
                          storages={rank: [*CPP.storages[rank], *cpp_pieces.vector_storages(at)]
                                    for rank, at in SUBSCRIPTS.items()})
FORTRAN = Grammar(dict(zip(KINDS, ["integer", "integer(8)", "real", "real(8)"])),
                  fortran_loops.HEADERS, dict(fortran_loops.STORAGES), dict(fortran_bodies.MAINS),
                  fortran_bodies.SIDES, fortran_bodies.WHOLES, fortran_bodies.SMALL,
                  fortran_bodies.VALUES, fortran_frame)


def c_prelude(code: str, linkage: str) -> list[str]:
    return [*(f"#include <{name}>" for name, uses in INCLUDES.items()
              if re.search(rf"\b({uses})\b", code)),
            "extern int shared_bound, shared_offset;", f"{linkage}void keep(double);",
            *(f"{linkage}void fill_{kind}({kind} *, int), show_{kind}({kind} *, int);"
              for kind in KINDS)]


def c_lines(code: str) -> list[str]:
    lines, depth = [], 0
    for line in filter(None, map(str.strip, code.splitlines())):
        lines.append("  " * (depth - line.startswith("}")) * (line[0] != "#") + line)
        depth += line.count("{") - line.count("}")
    return lines


def fortran_lines(code: str, fixed: bool) -> list[str]:
    lines = []
    for statement in filter(None, map(str.strip, re.split("[;\n]", code))):
        parts = re.fullmatch(r"(LOOP )?(\d+ )?(.*)", statement)
        assert parts
        mark, label, text = parts.groups("")
        first, *rest = re.findall(".{1,66}", text.upper()) if fixed else re.findall(".{1,96}", text)
        if fixed:
            lines += [f"{mark}{label:6}{first}", *(f"     &{part}" for part in rest)]
        else:
            lines += "&\n&".join([f"{mark}{label}{first}", *rest]).splitlines()
    return lines


def random_program(seed: int, languages: list[str]) -> Program:
    # The language has a generator of its own, so a seed's program does not depend on the choice.
    shares = [SHARES[name] for name in languages]
    language = random.Random(f"language {seed}").choices(languages, shares)[0]
    rng = random.Random(seed)
    cpp = CPP_WITH_VECTOR if rng.random() < VECTOR_SHARE else CPP
    grammar = {"c": C, "c++": cpp}.get(language, FORTRAN)
    kernels = [random_kernel(grammar, number, rng) for number in range(rng.randint(3, 6))]
    if grammar is FORTRAN:
        lines, comment = [], "!"
        parts = [fortran_lines(kernel.text, language == "fixed-form") for kernel in kernels]
    else:
        linkage = 'extern "C" ' * (language == "c++")
        lines, comment = c_prelude("".join(kernel.text for kernel in kernels), linkage), "//"
        parts = [c_lines(kernel.text.replace("ENTRY ", linkage)) for kernel in kernels]
    for number, part in enumerate(parts):
        lines += ["", f"{comment} Kernel {number}", *part]
    return Program(language, kernels, "\n".join(lines).replace("LOOP ", "") + "\n",
                   [number for number, line in enumerate(lines, 1) if "LOOP " in line],
                   rng.choice(["-O0", "-O0", "-O1", "-O2"]))
