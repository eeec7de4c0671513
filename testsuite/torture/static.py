"""Holds the static model against runs of GCC's own loop tests, and writes tbda.sum.

A program must pass `tbda compare --check`. A test that cannot run must pass `tbda scops`.
"""

import json
import re
import zlib
from collections import Counter
from pathlib import Path

from run import complaint, limit_resources, parser_for_parts

# Small enough to run in seconds. The suite's checksums hold only for its own sizes.
TSVC_SIZES = {"iterations": 40, "LEN_1D": 800, "LEN_2D": 40}


def checked(build: list[str]) -> str:
    """Empty if the run agrees with the model. Leaves compare.json."""
    compare = ["tbda", "compare", "case.tbda", "--check", "--format=json", "-o", "compare.json"]
    return (
        complaint(["tbda", "cc", *build])
        or complaint(["tbda", "run", "-o", "case.tbda", "--", "./case"])
        or complaint(compare)
    )


def outcome(name: str, problem: str) -> str:
    if not problem:
        return f"PASS: {name}"
    return f"FAIL: {name}\n{problem.strip()}".replace("\n", "\n    ")


def judge_graphite(source: Path) -> str:
    name = f"graphite/{source.name}"
    build = ["gcc", "-O2", "-w", str(source), "-lm", "-o", "case"]
    if not complaint(build) and not complaint(["timeout", "5", "./case"]):
        return outcome(f"{name} compare", checked(build))
    if complaint([*build, "-c"]):
        return f"UNSUPPORTED: {name}"
    problem = complaint(["tbda", "cc", *build, "-c", "-fchecking=2"])
    return outcome(f"{name} scops", problem or complaint(["tbda", "scops", "case", "--reschedule"]))


def write_tsvc(folder: Path, after_each: str = "") -> None:
    """All kernels as one program, tsvc.c, since they share most of their code."""
    header = (folder / "tsvc.h").read_text()
    for size, value in TSVC_SIZES.items():
        header = re.sub(rf"(?m)^#define {size} .*", f"#define {size} {value}", header)
    header = header.replace("if (!is_checksum", "if (0 && !is_checksum")
    Path("tsvc.h").write_text("#pragma once\n" + header)
    text = calls = ""
    for number, source in enumerate(sorted(folder.glob("vect-tsvc-*.c"))):
        Path(source.name).write_text(source.read_text())
        text += f'#define main main{number}\n#include "{source.name}"\n#undef main\n'
        calls += f"main{number}(0, 0); {after_each}\n"
    Path("tsvc.c").write_text(f"{text}int main(void) {{\n{calls}}}\n")


def tsvc_totals() -> str:
    """Of the kernels alone, without the code that sets them up."""
    report = json.loads(Path("compare.json").read_bytes())
    kernels = [region for region in report["regions"] if region["file"].startswith("vect-")]
    ids = {region["id"] for region in kernels}
    loops = Counter(loop["model"] for loop in report["loops"] if loop["file"].startswith("vect-"))
    edges = Counter(e["reason"] or e["status"] for e in report["edges"] if e["region"] in ids)
    pairs = sum((Counter(region["gcc"]) for region in kernels), Counter[str]())
    return f"TSVC loops: {dict(loops)}\nTSVC edges: {dict(edges)}\nTSVC, GCC's pairs: {dict(pairs)}"


def main() -> None:
    options = parser_for_parts(__doc__).parse_args()
    limit_resources()
    part, parts = options.part
    with open("tbda.sum", "w", buffering=1) as summary:
        if part == 0:
            write_tsvc(options.root / "gcc.dg/vect/tsvc")
            problem = checked(["gcc", "-O1", "-w", "tsvc.c", "-lm", "-o", "case"])
            print(outcome("TSVC", problem), file=summary)
            if not problem:
                Path("totals.txt").write_text(tsvc_totals() + "\n")
        for source in sorted(options.root.glob("gcc.dg/graphite/*.c")):
            if zlib.crc32(source.name.encode()) % parts == part:
                print(judge_graphite(source), file=summary)


if __name__ == "__main__":
    main()
