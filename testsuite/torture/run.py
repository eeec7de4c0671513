"""Runs GCC's own execution tests under the plugin, and writes tbda.sum in DejaGnu's form.

A test passes if it compiles with -fchecking=2, ends with status 0, and leaves a complete profile
that `tbda report` accepts. One that fails without the plugin too does not count.
"""

import argparse
import json
import re
import resource
import shlex
import subprocess
import zlib
from collections.abc import Iterator
from pathlib import Path

# For each suite: the compiler, the flags that GCC's own driver adds, and the files.
C = ["gcc", "-w"]
SUITES = {
    "gcc.c-torture/execute/*.c": C,
    "gcc.c-torture/execute/ieee/*.c": [*C, "-fno-inline"],
    "g++.dg/torture/*.C": ["g++", "-w"],
    "g++.dg/eh/*.C": ["g++", "-w"],
    "gfortran.fortran-torture/execute/*.f*": ["gfortran", "-w"],
}
EXCEPTIONS = Path(__file__).with_name("exceptions.txt")
TIME_LIMIT = 300  # seconds
MEMORY_LIMIT = 8 << 30


def read_exceptions() -> dict[str, str]:
    return dict(re.findall(r"^([^#\s]+) +(.+)", EXCEPTIONS.read_text(), re.MULTILINE))


def directive_words(text: str, name: str) -> list[str]:
    """The words of those directives that hold for every target, or name x86-64 or PIC as theirs."""
    words = []
    for value, target in re.findall(rf'\{{\s*dg-{name}\s+[{{\s]*"([^"]*)"(.*)', text):
        if "target" not in target or re.search(r"x86_64(?!.*(ia32|ilp32))|target fpic", target):
            words += value.split()
    return words


def complaint(command: list[str]) -> str:
    """Empty if the command succeeds."""
    with open("output", "w+", errors="replace") as output:
        limited = ["timeout", "-k5", str(TIME_LIMIT), *command]
        status = subprocess.call(limited, stdout=output, stderr=output)
        output.seek(0)
        return f"status {status} from {shlex.join(command)}\n{output.read(2000)}" if status else ""


def profiled_complaint(build: list[str]) -> str:
    return (
        complaint(["tbda", "cc", *build, "-fchecking=2"])
        or complaint(["tbda", "run", "-o", "case.tbda", "--", "./case"])
        or complaint(["tbda", "report", "case.tbda", "--format=json", "-o", "report.json"])
        or "\n".join(json.loads(Path("report.json").read_bytes())["gaps"])
    )


def judge(name: str, build: list[str], excuse: str | None) -> str:
    problem = profiled_complaint(build)
    if not problem:
        return f"PASS: {name}"
    if complaint(build) or complaint(["./case"]):
        return f"UNSUPPORTED: {name}"
    if excuse and "internal compiler error" not in problem:
        return f"XFAIL: {name}: {excuse}"
    return f"FAIL: {name}\n{problem.strip()}".replace("\n", "\n    ")


def find_tests(root: Path) -> Iterator[tuple[str, list[str]]]:
    """Each test's name, and the command that builds it."""
    for pattern, compiler in SUITES.items():
        for source in sorted(root.glob(pattern)):
            text = source.read_text(errors="replace")
            if source.suffix == ".C" and not re.search(r"dg-do\s+run", text):
                continue
            flags = directive_words(text, "(?:additional-)?options")
            names = [source.name, *directive_words(text, "additional-sources")]
            files = [str(source.with_name(name)) for name in names]
            yield str(source.relative_to(root)), [*compiler, *files, *flags, "-lm", "-o", "case"]


def parser_for_parts(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("root", type=Path, help="the folder gcc/testsuite of GCC's source")
    parser.add_argument("--part", nargs=2, type=int, default=(0, 1), metavar=("K", "OF"))
    return parser


def limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def main() -> None:
    parser = parser_for_parts(__doc__)
    parser.add_argument("--match", default="", help="a regular expression that picks tests by name")
    parser.add_argument("--levels", nargs="+", default=["0", "2"], help="as in -O2")
    options = parser.parse_args()

    limit_resources()
    exceptions = read_exceptions()
    part, parts = options.part
    with open("tbda.sum", "w", buffering=1) as summary:
        for name, (compiler, *arguments) in find_tests(options.root):
            if zlib.crc32(name.encode()) % parts != part or not re.search(options.match, name):
                continue
            for level in options.levels:
                build = [compiler, f"-O{level}", *arguments]
                print(judge(f"{name} -O{level}", build, exceptions.get(name)), file=summary)


if __name__ == "__main__":
    main()
