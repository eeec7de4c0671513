"""Holds the harness against directives that are known to be right, or wrong for a known cause."""

import sys
import tempfile
from pathlib import Path

from c_loops import FUNCTION
from kernels import FRAME_BYTES, Kernel
from pieces import substitute
from random_program import Program, c_prelude
from trial import Settings, Trial, build_harness

EACH = "for (int i = 0; i < n; i++)"
RECURRENCE = (f"{EACH} {{\n#pragma omp ordered depend(sink: i - DISTANCE)\na[i + 2] = a[i] + 1;\n"
              "#pragma omp ordered depend(source)\n}")

# The clauses, the loop, and the start of the cause of failure.
CASES = [
    ("", f"{EACH} a[i] = b[i];", None),
    ("schedule(dynamic, 2)", "for (int i = n; i > 0; i -= 3) a[i] += 1;", None),
    ("schedule(dynamic)", "for (int i = 0; i < 40; i++) a[i] += 1;", None),
    ("schedule(guided)", "for (size_t i = n; i > 0; i--) a[i] += 1;", None),
    ("reduction(+:s)", f"{EACH} s += w[i];", None),
    ("reduction(+:s) reduction(max:k)", f"{EACH} s += w[i], k = w[i] > k ? w[i] : k;", None),
    ("reduction(+:a[0:8])", f"{EACH} a[key[i] % 8] += i;", None),
    ("firstprivate(s) lastprivate(s)", f"{EACH} s = w[i];", None),
    ("lastprivate(conditional:k)", f"{EACH} if (w[i] > 7) k = i;", None),
    ("lastprivate(conditional:k) schedule(dynamic)", f"{EACH} if (w[i] > 7) k = i;", None),
    ("simd linear(k:2)", f"{EACH} a[k] = i, k += 2;", None),
    ("", f"{EACH} {{\n#pragma omp atomic\na[key[i]] += 1;\n}}", None),
    ("if (!flag)", f"{EACH} a[i + flag] = a[i] + 1;", None),
    ("ordered(1) schedule(static, 1)", RECURRENCE.replace("DISTANCE", "2"), None),
    ("ordered(1)", RECURRENCE.replace("DISTANCE", "2"), None),
    ("ordered(2) schedule(static, 1)",
     f"{EACH} for (int j = 0; j < 8; j++) {{\n#pragma omp ordered depend(sink: i - 1, j + 1)\n"
     "a[10 * i + j + 10] = a[10 * i + j + 1] + 1;\n#pragma omp ordered depend(source)\n}", None),
    ("ordered(1) schedule(static, 1)", RECURRENCE.replace("DISTANCE", "3"), "result"),
    ("ordered(1)",
     RECURRENCE.replace("DISTANCE", "2").replace("depend(source)", "depend(sink: i - 1)"),
     "deadlock"),
    ("", f"{EACH} a[key[i]] += 1;", "race"),
    ("", f"{EACH} {{ s = w[i]; a[i] = s; }}", "race"),
    ("", f"{EACH} s = i;", "race"),
    ("", f"{EACH} memcpy(a + i + 1, a + i, flag * sizeof *a);", "race"),
    ("private(k)", f"{EACH} {{ k = i; a[i] = k; }}", "result"),
    ("", f"{EACH} a[i] = sqrt(x[i]);", "result"),
    ("reduction(+:big)", f"{EACH} big[i]++;", "stack"),
]


def kernel_text(number: int, clauses: str, loop: str) -> str:
    code = (f"static int big[70000];\ndouble s = 1;\nint k = 0;\nerrno = 0;\n"
            f"#pragma omp parallel for {clauses}\n{loop}\nkeep(s), keep(k), keep(errno);")
    text = FUNCTION.replace("ENTRY ", "").replace("NUMBER", str(number)).replace("CODE", code)
    return substitute(text, T="double")


def main() -> int:
    kernels = [Kernel(kernel_text(number, clauses, loop), "double", set(), FRAME_BYTES)
               for number, (clauses, loop, _) in enumerate(CASES)]
    code = "\n".join(kernel.text for kernel in kernels)
    program = Program("c", kernels, "\n".join([*c_prelude(code, ""), code]), [], "-O0")
    with tempfile.TemporaryDirectory() as objects, tempfile.TemporaryDirectory() as folder:
        build_harness(Path(objects))
        trial = Trial(program, Settings("", Path(objects), False, False, False), Path(folder))
        (Path(folder) / trial.source).write_text(program.text)
        serial = trial.run_serially()
        trial.build_patched()
        trial.compare(serial, trial.results_of("patched"))
    status = 0
    for number, (clauses, loop, expected) in enumerate(CASES):
        failure = next((text for text in trial.outcome.failures
                        if text.startswith(f"kernel {number},")), None)
        if (failure and failure.split(": ")[1]) != expected:
            print(f"`{clauses}` on `{loop}`: expected {expected}, found {failure}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
