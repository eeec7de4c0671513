"""Hunts for wrong patches of `tbda parallelize` in random programs. See docs/testing.md."""

import argparse
import functools
import re
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from random_program import SHARES, random_program
from trial import Outcome, Settings, Trial, build_harness

FAILURES = ("wrong", "uncompilable", "broken")
COLUMNS = ("programs", *FAILURES, "parallel", "directive", "team")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tbda", default="tbda", help="the command to test")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=20, help="how many programs")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--language", nargs="+", choices=list(SHARES), default=list(SHARES))
    parser.add_argument("--keep", type=Path, default=Path("failed-patches"), metavar="DIR",
                        help="where failing programs stay")
    parser.add_argument("--observed", action="store_true",
                        help="patch with --observed, and run only the profiled input")
    parser.add_argument("--libgomp", action="store_true",
                        help="also run on the real libgomp, at -O2")
    parser.add_argument("--sanitize", action="store_true",
                        help="check the serial programs for undefined behaviour")
    parser.add_argument("--threads", action="store_true",
                        help="make no patch, but have the compiler put loops on threads")
    return parser.parse_args()


def try_seed(arguments: argparse.Namespace, settings: Settings, seed: int) -> tuple[str, Outcome]:
    program = random_program(seed, arguments.language)
    with tempfile.TemporaryDirectory() as folder:
        outcome = Trial(program, settings, Path(folder)).run()
        if outcome.failures:
            shutil.copytree(folder, arguments.keep / str(seed), dirs_exist_ok=True,
                            ignore=shutil.ignore_patterns("*.o", "*.mod", "profiled"))
    return program.language, outcome


def print_totals(totals: dict[str, Counter[str]], reasons: Counter[str]) -> None:
    print(f"\n{'':10}", *(f"{column:>12}" for column in COLUMNS))
    for language, counts in totals.items():
        print(f"{language:10}", *(f"{counts[column]:12}" for column in COLUMNS))
    if reasons:
        print("\nParallel loops without a directive:")
    for reason, count in reasons.most_common():
        print(f"{count:6}  {reason}")


def without_particulars(reason: str) -> str:
    return re.sub(r"\b\w*\d[\w.]*", "_", re.sub(r"`[^`]*`|(?<!\w)'[^']*'", "_", reason))


def main() -> int:
    arguments = parse_arguments()
    tbda = shutil.which(arguments.tbda)
    if not tbda:
        print(f"no such command: {arguments.tbda}", file=sys.stderr)
        return 2
    totals: dict[str, Counter[str]] = {name: Counter() for name in [*arguments.language, "all"]}
    reasons: Counter[str] = Counter()
    seeds = range(arguments.first, arguments.first + arguments.count)
    with tempfile.TemporaryDirectory() as objects, ThreadPoolExecutor(arguments.jobs) as pool:
        build_harness(Path(objects))
        settings = Settings(str(Path(tbda).absolute()), Path(objects), arguments.observed,
                            arguments.libgomp, arguments.sanitize, arguments.threads)
        outcomes = pool.map(functools.partial(try_seed, arguments, settings), seeds)
        for seed, (language, outcome) in zip(seeds, outcomes):
            for failure in outcome.failures:
                print(f"seed {seed} ({language}): {failure}", flush=True)
            totals[language].update(outcome.counts)
            totals["all"].update(outcome.counts)
            reasons.update(map(without_particulars, outcome.reasons.elements()))
    print_totals(totals, reasons)
    overall = totals["all"]
    too_few = 2 * overall["team"] < overall["parallel"]
    if too_few:
        print("\nLess than half of the parallel loops ran in a team.")
    return int(too_few or any(overall[kind] for kind in FAILURES))


if __name__ == "__main__":
    sys.exit(main())
