"""Profiles one program, applies the patch and holds the result against the serial program."""

import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from inputs import inputs_for
from random_program import SUFFIXES, Program


def links_with_gold() -> bool:
    """It is quicker, but not every GCC can use it."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["gcc", "-fuse-ld=gold", "-shared", "-x", "c", os.devnull]
        return subprocess.run(command, cwd=folder, capture_output=True).returncode == 0


HARNESS = Path(__file__).resolve().parent / "harness"
COMPILERS = {"c": ["gcc"], "c++": ["g++", "-std=c++20"], "fortran": ["gfortran"],
             "fixed-form": ["gfortran"]}
LINK = ["-rdynamic", "-pthread", "-lm", "-ldl", *["-fuse-ld=gold"] * links_with_gold()]
WRAP = "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=lgamma,--wrap=pthread_atfork"
SANITIZE = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
SECONDS = 120

Results = dict[tuple[int, str], list[str]]  # By kernel and input: the rest of the driver's line.


@dataclass(frozen=True)
class Settings:
    tbda: str
    objects: Path
    observed: bool
    libgomp: bool
    sanitize: bool
    threads: bool = False


@dataclass
class Outcome:
    failures: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)

    def fail(self, kind: str, message: str) -> None:
        self.counts[kind] = 1
        self.failures.append(message)


class StepFailed(Exception):
    pass


def build_harness(folder: Path) -> None:
    # Without builtins the runtime itself calls no memset, which would count as the program's.
    command = ["g++", "-std=c++20", "-O1", "-fno-exceptions", "-fno-builtin",
               "-fno-threadsafe-statics",
               f"-I{HARNESS.parents[2]}", "-c"]
    subprocess.run([*command, *sorted(map(str, HARNESS.glob("*.cpp")))], cwd=folder, check=True)


class Trial:
    def __init__(self, program: Program, settings: Settings, folder: Path) -> None:
        self.program, self.settings, self.folder = program, settings, folder
        self.source = "kernels" + SUFFIXES[program.language]
        self.compiler = [*COMPILERS[program.language], "-w", "-pipe"]
        self.driver = str(settings.objects / "driver.o")
        self.outcome = Outcome()

    def step(self, what: str, command: list[str], calls: str = "") -> str:
        environment = {**os.environ, "LC_ALL": "C", "OMP_NUM_THREADS": "4",
                       "OMP_WAIT_POLICY": "passive", "ASAN_OPTIONS": "detect_leaks=0"}
        try:
            done = subprocess.run(command, cwd=self.folder, input=calls, env=environment, text=True,
                                  errors="replace", capture_output=True, timeout=SECONDS)
        except subprocess.TimeoutExpired:
            raise StepFailed(f"{what}: no end in {SECONDS} s") from None
        with open(self.folder / "log", "a") as log:
            print("$", *command, file=log)
            log.write(done.stderr)
        if done.returncode:
            lines = done.stderr.strip().splitlines() or [f"status {done.returncode}"]
            error = next((line for line in lines if "rror" in line), lines[-1])
            raise StepFailed(f"{what}: {self.kernel_named_in(done.stderr)}{error}")
        return done.stdout

    def kernel_named_in(self, diagnostics: str) -> str:
        place = re.search(rf"^{self.source}:(\d+):", diagnostics, re.MULTILINE)
        above = (self.folder / self.source).read_text().splitlines()[:int(place[1]) if place else 0]
        marks = re.findall(r"Kernel (\d+)", "\n".join(above))
        return f"kernel {marks[-1]}: " if marks else ""

    def calls(self, profiled_only: bool) -> str:
        return "".join(f"{number} {kernel.kind} {name} {kernel.own_stack} {values.text()}\n"
                       for number, kernel in enumerate(self.program.kernels)
                       for name, values in inputs_for(kernel.valid_on).items()
                       if name == "profiled" or not profiled_only)

    def results_of(self, executable: str) -> Results:
        calls = self.calls(self.settings.observed)
        (self.folder / "calls").write_text(calls)
        lines = map(str.split,
                    self.step(executable, [f"./{executable}", "fork"], calls).splitlines())
        return {(int(kernel), name): rest for kernel, name, *rest in lines}

    def run_serially(self) -> Results:
        self.step("the serial build",
                  [*self.compiler, *SANITIZE * self.settings.sanitize, self.source,
                                       self.driver, *LINK, "-o", "serial"])
        results = self.results_of("serial")
        for (kernel, name), result in results.items():
            if result[0] == "failed":
                raise StepFailed(f"kernel {kernel}, "
                                 f"input {name}: the serial program {' '.join(result)}")
        return results

    def ask_tbda(self, command: str, *options: str) -> Any:
        return json.loads(self.step(f"tbda {command}", [self.settings.tbda, command, "p.tbda",
                                                        "--format=json", *options]))

    def patch(self) -> tuple[set[int], set[int]]:
        """The lines of the kernels' parallel loops, and of all directives."""
        tbda = self.settings.tbda
        self.step("tbda cc", [tbda, "cc", *self.compiler, self.program.optimization, self.source,
                              self.driver, *LINK, "-o", "profiled"])
        self.step("tbda run", [tbda, "run", "-o", "p.tbda", "--", "./profiled"], self.calls(True))
        parallel = {loop["line"] for loop in self.ask_tbda("report")["loops"]
                    if loop["verdict"] == "parallel" and loop["file"].endswith(self.source)}
        parallel &= set(self.program.loop_lines)
        # Loops share a team only if starting one costs something.
        fork_cost = "40" if "neighbour" in self.program.text.lower() else "0"
        plan = self.ask_tbda("parallelize", "--apply", "--fork-cost", fork_cost, "--sync-cost", "0",
                             *["--observed"] * self.settings.observed)
        (self.folder / "plan.json").write_text(json.dumps(plan, indent=1))
        evidence = {directive["evidence"] for directive in plan["directives"]}
        if "observed" in evidence and not self.settings.observed:
            raise StepFailed("a default patch has an observed directive")
        directed = {directive["line"] for directive in plan["directives"]}
        reasons = {loop["line"]: loop["reason"] for loop in plan["declined"]}
        self.outcome.reasons.update(reasons.get(line, "(not listed)")
                                    for line in parallel - directed)
        self.outcome.counts.update(parallel=len(parallel), directive=len(parallel & directed))
        return parallel, directed

    def build_patched(self) -> None:
        self.step("the patch does not compile",
                  [*self.compiler, "-fopenmp", "-fsanitize=thread", "-c", self.source, "-o",
                   "patched.o"])
        objects = map(str, self.settings.objects.glob("*.o"))
        self.step("the patch does not link",
                  [*self.compiler, "patched.o", *objects, *LINK, WRAP, "-o", "patched"])
        if self.settings.libgomp:
            self.step("the patch does not compile at -O2",
                      [*self.compiler, "-O2", "-fopenmp", self.source,
                                                            self.driver, *LINK, "-o", "on-libgomp"])

    def build_with_threads(self) -> None:
        """In place of a patch, the compiler puts each loop on threads that it can."""
        build = [self.settings.tbda, "cc", *self.compiler, "-fplugin-arg-tbda-reschedule-all",
                 "-fplugin-arg-tbda-threads"]
        self.step("the compiler fails",
                  [*build, "-O2", "-fchecking", "-fsanitize=thread", "-fopt-info-vec=remarks", "-c",
                   self.source, "-o", "patched.o"])
        objects = map(str, self.settings.objects.glob("*.o"))
        self.step("it does not link", [*build, "patched.o", *objects, *LINK, WRAP, "-o", "patched"])

    def run_with_threads(self, serial: Results) -> None:
        patched = self.results_of("patched")
        self.compare(serial, patched)
        remarks = (self.folder / "remarks").read_text()
        lines = {int(line) for line in re.findall(r":(\d+):\d+: .*on threads", remarks)}
        lines &= set(self.program.loop_lines)
        self.outcome.counts.update(parallel=len(lines))
        self.count_teams(patched, lines)

    def compare(self, serial: Results, patched: Results, runtime: str = "") -> None:
        """Only a kernel's first failure counts, since its static data may carry it on."""
        failed = set()
        for (kernel, name), expected in serial.items():
            result = patched.get((kernel, name)) or ["failed", "crash: no result"]
            if result[0] != expected[0] and kernel not in failed:
                failed.add(kernel)
                cause = " ".join(result[1:]) if result[0] == "failed" else "result: it differs"
                self.outcome.fail("wrong", f"kernel {kernel}, input {name}{runtime}: {cause}")

    def run(self) -> Outcome:
        (self.folder / self.source).write_text(self.program.text)
        (self.folder / f"original{SUFFIXES[self.program.language]}").write_text(self.program.text)
        self.outcome.counts["programs"] = 1
        kind_of_failure = "broken"
        try:
            serial = self.run_serially()
            if self.settings.threads:
                kind_of_failure = "uncompilable"
                self.build_with_threads()
                kind_of_failure = "wrong"
                self.run_with_threads(serial)
                return self.outcome
            parallel, directed = self.patch()
            if not directed:
                return self.outcome
            kind_of_failure = "uncompilable"
            self.build_patched()
            kind_of_failure = "wrong"
            patched = self.results_of("patched")
            self.compare(serial, patched)
            self.count_teams(patched, parallel & directed)
            if self.settings.libgomp:
                self.compare(serial, self.results_of("on-libgomp"), ", on libgomp")
        except StepFailed as failure:
            self.outcome.fail(kind_of_failure, str(failure))
        return self.outcome

    def count_teams(self, patched: Results, lines: set[int]) -> None:
        for kernel, line in enumerate(self.program.loop_lines):
            teams = (patched.get((kernel, "profiled")) or ["0"])[-1]
            if line in lines and teams.isdigit() and int(teams):
                self.outcome.counts["team"] += 1
