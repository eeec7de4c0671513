"""Compares random nests under new schedules with their plain builds. See docs/testing.md."""

import argparse
import collections
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from nest_programs import CPrinter, CxxPrinter, FortranPrinter

NESTS_PER_PROGRAM = 10
LANGUAGES: list[tuple[str, type[CPrinter] | type[FortranPrinter]]] = [
    ("gcc", CPrinter),
    ("gfortran", FortranPrinter),
    ("gcc", CPrinter),
    ("g++", CxxPrinter),
    ("gcc", CPrinter),
]
VARIANTS = [["-O2"], ["-O2", "-g", "-fplugin-arg-tbda-threads"], ["-O3", "-march=native"]]
COMMON_FLAGS = ["-w", "-ffp-contract=off", f"-I{Path(__file__).resolve().parent}"]


@dataclass
class Outcome:
    failures: list[str] = field(default_factory=list)
    rescheduled: int = 0  # nests that ran new code
    remarks: list[str] = field(default_factory=list)


def run(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    threads = {"OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive"}
    return subprocess.run(
        command, cwd=folder, env=os.environ | threads, capture_output=True, text=True, timeout=300
    )


def try_program(number: int, tbda: str, root: Path) -> Outcome:
    compiler, printer = LANGUAGES[number % len(LANGUAGES)]
    folder = root / str(number)
    folder.mkdir(parents=True, exist_ok=True)
    source = "nests" + printer.suffix
    (folder / source).write_text(
        printer.program(range(number * NESTS_PER_PROGRAM, (number + 1) * NESTS_PER_PROGRAM))
    )
    flags = COMMON_FLAGS + (["-ffree-line-length-none"] if printer is FortranPrinter else [])
    variant = VARIANTS[number % len(VARIANTS)]
    plugin = ["-fplugin-arg-tbda-reschedule-all", "-fchecking", "-fopt-info-vec-optimized-missed"]
    results = []
    for command in (
        [compiler, "-O0", *flags, source, "-o", "plain"],
        [tbda, "cc", compiler, *plugin, *variant, *flags, source, "-o", "new"],
        ["./plain"],
        ["./new"],
    ):
        results.append(run(command, folder))
        if results[-1].returncode != 0:
            errors = re.findall(r".*rror.*", results[-1].stderr)[:3]
            return Outcome(
                [f"{folder}: status {results[-1].returncode} from {' '.join(command)}: {errors}"]
            )
    _, build, plain, new = results
    wrong = {
        old.split()[0]
        for old, line in zip(plain.stdout.splitlines(), new.stdout.splitlines(), strict=True)
        if old != line
    }
    failures = [
        f"{folder}: nest {seed} is wrong with {' '.join(variant)}" for seed in sorted(wrong)
    ]
    failures += [
        f"{folder}: {line}" for line in re.findall(r".*because the planner.*", build.stderr)
    ]
    rescheduled = sum(runs != "0" for runs in re.findall(r"^\d+ (\d+)$", new.stderr, re.MULTILINE))
    return Outcome(
        failures, rescheduled, re.findall(r"not rescheduled, because (.*)", build.stderr)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tbda", default="tbda")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="of nests")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the programs")
    options = parser.parse_args()
    tbda = os.path.abspath(options.tbda) if os.sep in options.tbda else options.tbda

    numbers = range(
        options.first // NESTS_PER_PROGRAM, (options.first + options.count) // NESTS_PER_PROGRAM
    )
    failures = rescheduled = 0
    remarks: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        root = options.keep or Path(scratch)
        for outcome in pool.map(lambda number: try_program(number, tbda, root), numbers):
            for failure in outcome.failures:
                print(failure, flush=True)
            failures += len(outcome.failures)
            rescheduled += outcome.rescheduled
            remarks.update(outcome.remarks)
    for remark, count in remarks.most_common():
        print(f"{count:6} declined, because {remark}")
    nests = len(numbers) * NESTS_PER_PROGRAM
    print(f"{nests} nests, of which {rescheduled} ran rescheduled code; {failures} failures")
    return int(failures > 0 or rescheduled < 0.8 * nests)


if __name__ == "__main__":
    sys.exit(main())
