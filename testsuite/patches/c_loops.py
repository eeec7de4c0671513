"""Loop headers and storages of C, which C++ has too."""

from pieces import Piece

UP = "<<i++ ~ ++i ~ i += 1 ~ i = i + 1 ~ i = 1 + i>>"
DOWN = "<<i-- ~ --i ~ i -= 1 ~ i = i - 1 ~ i += -1>>"
NOT_EMPTY = "if (!a) return;"  # For a loop that may have iterations where n is 0.
SIGNED = "<<int ~ int ~ int ~ long ~ short>>"
UNSIGNED = "<<unsigned ~ size_t ~ unsigned long>>"
WRAPPING = "<<unsigned ~ unsigned ~ size_t ~ signed char ~ unsigned char ~ short ~ unsigned short>>"


def header(text: str, valid_on: str = "", *, index: str = "i", top: str = "", before: str = "",
           after: str = "", trap: bool = False, weight: float = 1) -> Piece:
    return Piece(f"LOOP {text} {{\nBODY\n}}", top=top, before=before, after=after, spelling=index,
                 valid_on=valid_on, trap=trap, weight=weight)


HEADERS = [
    header(f"for ({SIGNED} i = 0; <<i < n ~ n > i ~ i <= n - 1>>; {UP})", "negative", weight=6),
    header(f"for ({SIGNED} i = n - 1; <<i >= 0 ~ i > -1 ~ 0 <= i>>; {DOWN})", "negative", weight=2),
    header(f"for (<<int ~ long>> i = lo; <<i < hi ~ i <= hi ~ hi >= i>>; {UP})",
           "negative sentinel", weight=2),
    header(f"for (int i = hi; <<i > lo ~ i >= lo>>; {DOWN})", "negative sentinel"),
    header("for (int i = lo; i < hi; i += <<2 ~ 3 ~ step>>)", "negative sentinel"),
    header(f"for ({SIGNED} i = n; i > 0; i -= <<2 ~ 3 ~ step>>)", "negative"),
    header("for (<<int ~ long ~ size_t>> i = 0; i != n; <<i++ ~ ++i>>)"),
    header(f"for ({UNSIGNED} i = 0; i < <<n ~ (unsigned)n ~ (size_t)n>>; {UP})", weight=2),
    header(f"for ({UNSIGNED} i = n; <<i > 0 ~ i >= 1 ~ i != 0>>; <<i-- ~ i -= 1>>)", weight=2),
    header(f"for ({WRAPPING} i = <<hi ~ 38>>; <<i > 2 ~ i >= 3>>; "
           "i -= <<1 ~ 3 ~ step>>)", before=NOT_EMPTY),
    header(f"for ({WRAPPING} i = <<lo ~ 0>>; i < <<hi ~ 38 ~ 38u ~ (long)hi>>; "
           "i += <<1 ~ 3 ~ step>>)", before=NOT_EMPTY),
    header(f"for (i = 0; i < n; {UP})", "negative", before=f"{SIGNED} i;", weight=2),
    header("for (i = lo; i < hi; <<i++ ~ i += 3>>)", "negative sentinel", before="int i = -1;",
           after="keep(i);", weight=2),
    header("for (int i = 0; i < size@; i++)", "negative", top="<<static  ~ >>int size@;",
           before="size@ = n;"),
    header("for (int i = 0; i < <<shared_bound ~ *count>>; i++)", "negative aimed"),
    header("for (int i = span.from; i < <<span.to ~ range->to>>; i++)", "negative sentinel",
           top="struct Span@ { int from, to; };",
           before="struct Span@ span = {lo, hi}, *range = &span;"),
    header("for (int i = 0; i < COUNT@; i++)", "negative", top="#define COUNT@ (n - 1)"),
    header(f"for ({SIGNED} i = <<0 ~ lo>>, end@ = <<n ~ hi ~ *count>>; i < end@; {UP})",
           "negative aimed", before=NOT_EMPTY, weight=2),
    header("for (i = <<0 ~ lo>>, twin@ = 1; i < n; <<i++, twin@ += 1 ~ ++twin@, i += 2>>)",
           "negative", index="<<i ~ twin@>>", before=f"{SIGNED} i, twin@;",
           after="<< ~ keep(i); ~ keep(twin@);>>", weight=2),
    header("for (int i = 0; i < <<4e1 ~ 2 * 20.0 ~ 39.5 ~ 4e1f>>; i++)", before=NOT_EMPTY,
           weight=0.5),
    Piece(f"LOOP while (<<i < n ~ hi >= i>>) {{\nBODY\n<<i += 2 ~ {UP} ~ i += step>>;\n"
          "<< ~ twin@ += 3;>>\n}", spelling="i",
          before=f"{SIGNED} i = <<0 ~ lo>>, twin@ = 0;\n{NOT_EMPTY}",
          after="<< ~ keep(i); ~ keep(twin@);>>", weight=2),
    Piece("LOOP for (int part@ = 0; part@ < <<2 ~ 3 ~ flag + 2>>; part@++)\n"
          f"for (<<int ~ long>> i = <<0 ~ 0 ~ part@>>; i < <<13 ~ n / 3 ~ third@>>; {UP}) "
          "{\nBODY\n}",
          spelling="(13 * part@ + i)", before=f"int third@ = n / 3;\n{NOT_EMPTY}",
          valid_on="negative", weight=3),
    header("for (const int *p = w; <<p < w + n ~ p != w + n>>; p++)", index="(p - w)", trap=True),
    header("for (int i = 0, other; i < n; i++)", "negative", trap=True),
    header("for (int i = 0, twin = 0; i < n; i++, twin++)", "negative", index="twin", trap=True),
    header("EACH@(i, n)", "negative", trap=True,
           top="#define EACH@(v, count) for (int v = 0; v < (count); v++)"),
    header("for (<<size_t i = n - 1; i < n ~ unsigned i = n - 1; i != -1>>; i--)", trap=True),
    header(f"for (<<int ~ {UNSIGNED}>> i = n; i-- > 0;)", trap=True),
    header("for (int i = <<0 ~ -2 * flag>>; i < (<<unsigned ~ size_t>>)n; i++)", trap=True),
    header("for (size_t i = <<flag ? -2 : lo ~ lo - 3 * flag>>; i < 38; i++)", before=NOT_EMPTY,
           trap=True),
    header("for (unsigned i = lo; i < (long)hi; i++)", "negative sentinel", trap=True),
    header("for (unsigned char c = 250; c != (unsigned char)(250 + n); c++)",
           index="(unsigned char)(c - 250)", trap=True),
    header("for (short i = 65536 * flag; i < n; i++)", "negative", trap=True),
    header("for (int i = 0; <<i < n && i < hi ~ i + 1 < n ~ i < n - 0.5 ~ (i < n)>>; i++)",
           "negative", trap=True),
    header("for (int u = INT_MAX - n; u < INT_MAX; u++)", index="(INT_MAX - u)", trap=True),
    header("for (long u = -(long)n * 100000000; u < 0; u += 100000000)",
           index="(int)(-u / 100000000)", trap=True),
    header("for (; i < n; i++)", "negative", before="int i = lo;", after="keep(i);", trap=True),
    header("for (counter@ = 0; counter@ < n; counter@++)", "negative", index="current@()",
           top="static int counter@;\nstatic int current@(void) { return counter@; }", trap=True),
    Piece("LOOP for (int i = first; i < n; i++) {\nfirst = i + 1;\nBODY\n}", spelling="i",
          before="int first = lo;", trap=True),
    Piece("LOOP for (int i = 0; i < n; i++) {\nBODY\nif (w[i] > 50) <<i++ ~ n-- ~ break>>;\n}",
          spelling="i", trap=True),
    Piece("#ifdef _OPENMP\n#pragma omp parallel for if (0)\n#endif\n"
          "LOOP for (int i = 0; i < n; i++) {\nBODY\n}", spelling="i", trap=True, weight=0.5),
    Piece("<<if (flag) keep(1); else ~ if (!flag) ~ again@: ~ #pragma GCC unroll 2>>\n"
          "LOOP for (int i = 0; i < n; i++) {\nBODY\n}", spelling="i", trap=True),
    Piece("if (!flag)\nLOOP for (int i = 0; i < n; i++) {\nBODY\n}\nelse keep(1);", spelling="i",
          trap=True),
]

PARAMETERS = ("int n, int m, int stride, int lo, int hi, int step, int flag, int shift, "
              "T *a, T *b, const T *factor, int *count, const int *w, const double *x, "
              "const int *key")
ARGUMENTS = "n, m, stride, lo, hi, step, flag, shift, a, b, factor, count, w, x, key"
FUNCTION = f"ENTRY void kernelNUMBER({PARAMETERS}) {{\nCODE\n}}"
ANYWHERE = "overlap backward null"


def own_arrays(spelling: str, first: str, *, top: str = "", before: str = "", trap: bool = False,
               weight: float = 1) -> Piece:
    """Arrays that the kernel fills and shows itself. `first` points to the start of NAME."""
    a, b = first.replace("NAME", "a"), first.replace("NAME", "b")
    return Piece(FUNCTION, top=top, before=f"{before}\nfill_KIND({a}, 600);\nfill_KIND({b}, 600);",
                 after=f"show_KIND({a}, 600);", spelling=spelling, trap=trap, weight=weight)


def linear_storages(at: str) -> list[Piece]:
    """Those with one subscript, which `at` computes."""
    return [
        Piece(FUNCTION, spelling=f"<<NAME[{at}] ~ NAME[{at}] ~ (*(NAME + {at}))>>",
              valid_on=ANYWHERE, weight=5),
        Piece(FUNCTION.replace("T *a, T *b", "T *__restrict a, T *__restrict b"),
              spelling=f"NAME[{at}]", valid_on="backward null"),
        Piece(FUNCTION, top="static T *a@, *b@;", before="a@ = a, b@ = b;",
              spelling=f"NAME@[{at}]", valid_on=ANYWHERE),
        Piece(FUNCTION, top="struct Pair@ { T *a, *b; };",
              before="struct Pair@ pair = {a, b}, *both = &pair;",
              spelling=f"<<pair.NAME ~ both->NAME>>[{at}]", valid_on=ANYWHERE),
        Piece(FUNCTION, top="#define AT@(array, place) (array)[place]",
              spelling=f"AT@(NAME, {at})", valid_on=ANYWHERE, weight=0.5),
        own_arrays(f"NAME@[{at}]", "NAME@", top="<<static  ~ >>T a@[600], b@[600];", weight=2),
        own_arrays(f"NAME@[{at}]", "NAME@", before="<<static  ~ >>T a@[600], b@[600];"),
        own_arrays(f"grid@.NAME[{at}]", "grid@.NAME",
                   top="static struct { T a[600], b[600]; } grid@;"),
        own_arrays(f"NAME@[{at}]", "NAME@", top="static __thread T a@[600], b@[600];", trap=True),
        Piece(FUNCTION, top="static T *at@(T *array, long place) { return array + place; }",
              spelling=f"(*at@(NAME, {at}))", valid_on=ANYWHERE, trap=True),
        Piece(FUNCTION, before="T *a@ = a, *b@ = flag ? a + 1 : b;", spelling=f"NAME@[{at}]",
              valid_on="overlap", trap=True),
    ]


STORAGES = {
    1: linear_storages("ROW"),
    2: [*linear_storages("(ROW) * stride + COLUMN"),
        own_arrays("NAME@[ROW][COLUMN]", "(T *)NAME@", top="T a@[50][12], b@[50][12];", weight=3),
        Piece(FUNCTION, before="T (*a@)[12] = (T (*)[12])a, (*b@)[12] = (T (*)[12])b;",
              spelling="NAME@[ROW][COLUMN]", valid_on="overlap null", weight=2)],
}

VARIABLE_LENGTH = {
    1: [own_arrays("NAME@[ROW]", "NAME@", before="T a@[600 + flag], b@[600 + flag];")],
    2: [Piece(FUNCTION.replace("T *a, T *b", "T a[][m + 3], T b[][m + 3]"),
              spelling="NAME[ROW][COLUMN]", valid_on="overlap", weight=3)],
}
