"""Prints what profiling costs on whole programs. `make bench` runs it."""

import argparse
import itertools
import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from programs import Build, Program, Setup, find_programs

LARGE_MEGABYTES = 100
SCALING_BASE = 0.2  # of the usual data, so that ten times as much still fits into memory

Row = list[float | None]


@dataclass(frozen=True)
class Column:
    heading: str
    form: str = "{:.1f}×"

    def cell(self, value: float | None) -> str:
        return "" if value is None else self.form.format(value)

    def mean(self, values: Iterable[float | None]) -> float | None:
        """Only ratios have one."""
        known = [value for value in values if value is not None]
        return statistics.geometric_mean(known) if known and self.form.endswith("×") else None


@dataclass(frozen=True)
class Table:
    caption: str
    columns: list[Column]
    row: Callable[[Program, float], Row]


def overhead(program: Program, data: float) -> Row:
    plain = program.run_plain(data)
    tsan, tbda = program.run(Build.TSAN, data), program.run(Build.TBDA, data)
    is_large = plain.peak >= LARGE_MEGABYTES
    row: Row = [plain.wall, plain.peak]
    for cost in tsan, tbda:
        memory = cost.peak / plain.peak if is_large else None
        row += [cost.wall / plain.wall, cost.cpu / plain.cpu, cost.peak, memory]
    return [*row, 1e9 * tbda.wall / program.accesses()]


def scaling(program: Program, data: float) -> Row:
    def measure(more_data: int, more_steps: int) -> tuple[float, float, float]:
        size = SCALING_BASE * data * more_data
        tbda, plain = program.run(Build.TBDA, size, more_steps), program.run_plain(size, more_steps)
        accesses = program.accesses()
        return tbda.wall / accesses, plain.wall / accesses, tbda.peak

    base = measure(1, 1)
    row: Row = [1e9 * base[0]]
    for scaled in measure(10, 1), measure(1, 10):
        row += [after / before for after, before in zip(scaled, base)]
    return row


def floor(program: Program, data: float) -> Row:
    plain = program.run_plain(data)
    records, pairs = program.run_floor(data, False), program.run_floor(data, True)
    exact = program.run(Build.TBDA, data)
    return [*(cost.wall / plain.wall for cost in (records, pairs, exact)), pairs.peak, exact.peak]


def compile_time(program: Program, _data: float) -> Row:
    plain, tsan, tbda = (program.compile(build).wall for build in Build)
    return [plain, tsan / plain, tbda / plain]


def trace(program: Program, data: float) -> Row:
    wall = program.run(Build.TBDA, data, traced=True).wall
    size, accesses = program.trace.stat().st_size, program.accesses()
    program.trace.unlink()
    return [accesses / 1e6, size / 1e6, size / accesses, wall / program.run_plain(data).wall]


PLAIN_SECONDS = Column("plain s", "{:.2f}")
MEGABYTES = Column("MB", "{:.0f}")
NANOSECONDS = Column("ns/access", "{:.2f}")


def cost_columns(tool: str) -> list[Column]:
    return [Column(f"{tool} wall"), Column("CPU"), MEGABYTES, Column("memory")]


def scaling_columns(what: str) -> list[Column]:
    return [Column(heading, "{:.2f}×") for heading in (f"10× {what}: time", "plain", "memory")]


TABLES = {
    "overhead": Table(
        f"Against plain -O2. Memory is compared for programs of {LARGE_MEGABYTES} MB and more.",
        [PLAIN_SECONDS, MEGABYTES, *cost_columns("TSan"), *cost_columns("TBDA"), NANOSECONDS],
        overhead,
    ),
    "scaling": Table(
        f"Time an access, profiled and plain, and peak memory, from {SCALING_BASE} of the data.",
        [NANOSECONDS, *scaling_columns("data"), *scaling_columns("steps")],
        scaling,
    ),
    "floor": Table(
        "With an engine that discards its records, one that only counts pairs, and the real one.",
        [*map(Column, ("records", "pairs", "exact")), Column("pairs MB", "{:.0f}"), MEGABYTES],
        floor,
    ),
    "compile": Table(
        "Wall time to compile and link, against plain -O2.",
        [PLAIN_SECONDS, Column("TSan"), Column("TBDA")],
        compile_time,
    ),
    "trace": Table(
        "Runs with --trace.",
        [
            Column("M accesses", "{:.0f}"),
            Column("trace MB", "{:.2f}"),
            Column("bytes/access", "{:.4f}"),
            Column("wall"),
        ],
        trace,
    ),
}


def print_table(table: Table, programs: list[Program], data: float) -> None:
    def print_line(label: str, cells: list[str]) -> None:
        widths = (max(len(column.heading), 6) + 2 for column in table.columns)
        print(f"{label:16}" + "".join(map(str.rjust, cells, widths)).rstrip(), flush=True)

    def print_row(label: str, row: Row) -> None:
        print_line(label, list(map(Column.cell, table.columns, row)))

    print(f"\n{table.caption}")
    for family, members in itertools.groupby(programs, lambda program: program.family):
        print()
        print_line(family, [column.heading for column in table.columns])
        rows = []
        for program in members:
            rows.append(table.row(program, data))
            print_row(f"  {program.name}", rows[-1])
        if len(rows) > 1:
            print_row("  geometric mean", list(map(Column.mean, table.columns, zip(*rows))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, required=True, help="the folder that holds bin/tbda")
    parser.add_argument("--zlib", type=Path, required=True, help="the folder of zlib's sources")
    parser.add_argument("--only", nargs="*", default=[], help="programs, or families of them")
    parser.add_argument("--tables", nargs="*", default=[], choices=TABLES)
    parser.add_argument("--data", type=float, default=1, help="scales all inputs")
    parser.add_argument("--repeat", type=int, default=1, help="takes the quickest of so many runs")
    options = parser.parse_args()

    programs = find_programs(Setup(options.prefix.resolve(), options.zlib, options.repeat))
    names = {name for program in programs for name in (program.name, program.family)}
    if unknown := set(options.only) - names:
        parser.error(f"no program is called {min(unknown)}; choose from {', '.join(sorted(names))}")
    wanted = set(options.only or names)
    chosen = [program for program in programs if {program.name, program.family} & wanted]
    for name in options.tables or TABLES:
        print_table(TABLES[name], chosen, options.data)


if __name__ == "__main__":
    main()
