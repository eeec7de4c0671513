"""Builds GCC's own tests with every nest rescheduled that can be, and writes tbda.sum.

A test must compile with -fchecking=2. If a nest of it was rescheduled, it must also end as its plain
build does, with the same output. Tests without a loop are left out.
"""

import re
import subprocess
import zlib
from collections.abc import Iterator
from pathlib import Path

from run import complaint, find_tests, limit_resources, parser_for_parts
from static import outcome, write_tsvc

PLUGIN = ["-fplugin-arg-tbda-reschedule-all", "-fchecking=2", "-fopt-info-vec=remarks"]
TSVC_ARRAYS = "a b c d e x aa bb cc tt flat_2d_array".split()


def result_of_run() -> tuple[int, bytes]:
    run = subprocess.run(["timeout", "20", "./case"], capture_output=True, stdin=subprocess.DEVNULL)
    return run.returncode, run.stdout


def judge(name: str, build: list[str], uses_threads: bool) -> str:
    build = [*build, "-O2", "-ffp-contract=off"]
    remarks = Path("remarks")
    remarks.write_text("")
    threads = ["-fplugin-arg-tbda-threads"] if uses_threads else []
    problem = complaint(["tbda", "cc", *build, *PLUGIN, *threads])
    if problem:
        return f"UNSUPPORTED: {name}" if complaint(build) else outcome(name, problem)
    if not re.search("rescheduled:|loop on threads", remarks.read_text()) or "-c" in build:
        return f"PASS: {name} compiles"
    status, output = result_of_run()
    if complaint(build) or (expected := result_of_run())[0] != 0:
        return f"UNSUPPORTED: {name}"
    return outcome(
        f"{name} runs", "" if (status, output) == expected else f"status {status}, or other output"
    )


def graphite_tests(root: Path) -> Iterator[tuple[str, list[str]]]:
    for source in sorted(root.glob("gcc.dg/graphite/*.c")):
        runs = re.search(r"\bmain\s*\(", source.read_text()) and not re.search(
            r"dg-do\s+compile", source.read_text()
        )
        yield f"graphite/{source.name}", [
            "gcc",
            "-w",
            str(source),
            "-lm" if runs else "-c",
            "-o",
            "case",
        ]


def main() -> None:
    options = parser_for_parts(__doc__).parse_args()
    limit_resources()
    part, parts = options.part
    with open("tbda.sum", "w", buffering=1) as summary:
        if part in (1, 2):
            dumps = " ".join(
                f"fwrite({array}, sizeof {array}, 1, stdout);" for array in TSVC_ARRAYS
            )
            write_tsvc(options.root / "gcc.dg/vect/tsvc", dumps)
            print(
                judge("TSVC", ["gcc", "-w", "tsvc.c", "-lm", "-o", "case"], part == 2), file=summary
            )
        for name, build in [*graphite_tests(options.root), *find_tests(options.root)]:
            checksum = zlib.crc32(name.encode())
            source = Path(next(word for word in build if word.startswith(str(options.root))))
            if checksum % parts == part and re.search(
                rb"(?i)\b(for|while|do|forall)\b(?! run| compile)", source.read_bytes()
            ):
                print(judge(name, build, checksum // parts % 3 == 0), file=summary)


if __name__ == "__main__":
    main()
