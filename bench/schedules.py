"""Prints what new schedules gain on the kernels of bench/schedules. `make bench` runs it."""

import argparse
import math
import os
import shutil
import sys
from pathlib import Path

from programs import BENCH, Command, check

KERNELS = ("product", "gram", "eliminate", "smooth")
PROFILED_SIDE = 40
TIMED_SIDE = 1000
CLANG = {"gcc": "clang", "g++": "clang++"}
FORMS = {
    "fixed rows": ("gcc", "pointers.c", "-DSIDE={}"),
    "flattened": ("gcc", "pointers.c", "-DFLAT"),
    "variable length": ("gcc", "pointers.c", "-DVARIABLE"),
    "std::vector": ("g++", "vectors.cpp", "-DVECTOR"),
    "assumed shape": ("gfortran", "shapes.f90", "-fno-inline"),
}


def times_of(compiler: Command, arguments: Command) -> list[float]:
    """Those of the kernels, and then the checksum."""
    check([*compiler, "-O3", "-march=native", *arguments, "-o", "timed"])
    return [float(word) for word in check(["./timed", str(TIMED_SIDE)]).split()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, required=True, help="the folder that holds bin/tbda")
    prefix = parser.parse_args().prefix.resolve()
    tbda = prefix / "bin/tbda"
    (prefix / "bench").mkdir(exist_ok=True)
    os.chdir(prefix / "bench")

    print(f"\nSpeedup against -O3 -march=native, on matrices of side {TIMED_SIDE}.\n")
    print(" " * 28 + "".join(f"{kernel:>11}" for kernel in KERNELS))
    for form, (compiler, source, flag) in FORMS.items():
        common: Command = ["-I", BENCH.parent, BENCH / "schedules" / source]
        check([tbda, "cc", compiler, "-O2", flag.format(PROFILED_SIDE), *common, "-o", "profiled"])
        check([tbda, "run", "-o", "schedules.tbda", "--", "./profiled", str(PROFILED_SIDE)])
        rivals: dict[str, Command] = {"GRAPHITE": [compiler, "-floop-nest-optimize"]}
        if compiler in CLANG and shutil.which(CLANG[compiler]):
            rivals["Polly"] = [CLANG[compiler], "-mllvm", "-polly"]
        rivals["TBDA"] = [tbda, "cc", "--use", "schedules.tbda", compiler]
        rivals["threads"] = [tbda, "cc", "--use", "schedules.tbda", "--threads", compiler]
        arguments = [flag.format(TIMED_SIDE), *common]
        *plain, expected = times_of([compiler], arguments)
        for name, command in rivals.items():
            *times, checksum = times_of(command, arguments)
            if not math.isclose(checksum, expected, rel_tol=1e-7):
                sys.exit(f"{form}: the build with {name} prints a wrong result")
            print(
                f"{form:17}{name:11}"
                + "".join(f"{old / new:10.1f}×" for old, new in zip(plain, times)),
                flush=True,
            )


if __name__ == "__main__":
    main()
