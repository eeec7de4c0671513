"""Builds and runs the benchmark programs, and measures both."""

import enum
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
FAMILIES = ("dense", "simulation", "irregular")
ZLIB_UNITS = "adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil".split()

Command = list[str | Path]


class Build(enum.Enum):
    PLAIN = "plain"
    TSAN = "tsan"
    TBDA = "tbda"


@dataclass(frozen=True)
class Cost:
    wall: float  # seconds
    cpu: float
    peak: float  # megabytes, of the largest process
    output: bytes


@dataclass(frozen=True)
class Setup:
    prefix: Path  # holds bin/tbda
    zlib: Path
    repeat: int

    @property
    def scratch(self) -> Path:
        return self.prefix / "bench"

    def measure(self, command: Command, at_least: int = 1) -> Cost:
        """The quickest of some runs."""
        costs = (self._measure_once(command) for _ in range(max(self.repeat, at_least)))
        return min(costs, key=lambda cost: cost.wall)

    def _measure_once(self, command: Command) -> Cost:
        # A child of Python starts out with Python's peak, so a small process stands in between.
        peak = self.scratch / "peak"
        cpu, wall = children_cpu(), time.perf_counter()
        output = check(["time", "--format=%M", "--output", peak, *command])
        wall, cpu = time.perf_counter() - wall, children_cpu() - cpu
        return Cost(wall, cpu, int(peak.read_text()) * 1024 / 1e6, output)


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def check(command: Command) -> bytes:
    result = subprocess.run(command, stdout=subprocess.PIPE)
    if result.returncode != 0:
        sys.exit(f"status {result.returncode} from {' '.join(map(str, command))}")
    return result.stdout


class Program:
    def __init__(self, source: Path, setup: Setup) -> None:
        self.name = source.stem
        self.family = source.parent.name
        self.trace = setup.scratch / f"{self.name}.trace"
        self._profile = setup.scratch / f"{self.name}.tbda"
        self._source = source
        self._setup = setup
        self._tbda = setup.prefix / "bin/tbda"
        self._compiled: dict[Build, Cost] = {}
        self._plain_runs: dict[tuple[float, float], Cost] = {}

    def _binary(self, build: Build) -> Path:
        return self._setup.scratch / f"{self.name}-{build.value}"

    def compile(self, build: Build) -> Cost:
        if build not in self._compiled:
            command: Command = [self._tbda, "cc"] if build is Build.TBDA else []
            command += ["gcc", "-O2", "-I", BENCH.parent, self._source]
            if build is Build.TSAN:
                command += ["-fsanitize=thread"]
            if self.name == "zlib":
                zlib = self._setup.zlib
                command += ["-I", zlib, *(zlib / f"{unit}.c" for unit in ZLIB_UNITS)]
            command += ["-lm", "-o", self._binary(build)]
            self._compiled[build] = self._setup.measure(command)
        return self._compiled[build]

    def _command(self, build: Build, data: float, steps: float) -> Command:
        self.compile(build)
        return [self._binary(build), str(data), str(steps)]

    def run_plain(self, data: float, steps: float = 1) -> Cost:
        """Always repeated, since a disturbed baseline would flatter every ratio."""
        if (data, steps) not in self._plain_runs:
            command = self._command(Build.PLAIN, data, steps)
            self._plain_runs[data, steps] = self._setup.measure(command, at_least=3)
        return self._plain_runs[data, steps]

    def run(self, build: Build, data: float, steps: float = 1, traced: bool = False) -> Cost:
        command = self._command(build, data, steps)
        if build is Build.TBDA:
            options: Command = ["--trace", self.trace] if traced else []
            command = [self._tbda, "run", "-o", self._profile, *options, "--", *command]
        cost = self._setup.measure(command)
        if cost.output != self.run_plain(data, steps).output:
            sys.exit(f"{self.name}: the {build.value} build prints a wrong result")
        return cost

    def run_floor(self, data: float, counts_pairs: bool) -> Cost:
        """With the stand-in for the engine."""
        settings = [f"LD_PRELOAD={self._setup.scratch / 'floor/libtbda.so'}"]
        settings += ["TBDA_FLOOR=pairs"] if counts_pairs else []
        command = ["env", *settings, *self._command(Build.TBDA, data, 1)]
        return self._setup.measure([self._tbda, "run", "-o", self._profile, "--", *command])

    def accesses(self) -> int:
        """Those of the latest profiled run, which must not have been cut short."""
        return int(check([self._setup.scratch / "count-accesses", self._profile]))


def find_programs(setup: Setup) -> list[Program]:
    sources = (source for family in FAMILIES for source in sorted((BENCH / family).glob("*.c")))
    return [Program(source, setup) for source in sources]
