"""Statements and whole kernels of C, which C++ has too."""

from c_loops import FUNCTION
from pieces import Piece

SMALL = "<<w[I] ~ w[I] ~ w[I + 1] ~ (int)I ~ 2 * w[I] ~ (int)I % 5>>"
VALUES = {1: "<<B[I] ~ B[I] + SMALL ~ B[I + 1] + SMALL ~ *factor + SMALL>>",
          2: "<<B[I, 0] ~ B[I, 1] + SMALL ~ SMALL>>"}
COLD = "<<w[I] > 50 ~ flag ~ x[I] < 0>>"
SOMETIMES = "<<w[I] > 4 ~ w[I] < 50 ~ I % 3 == 0 ~ !flag ~ w[I] > 50>>"
COLUMNS = "for (<<int j = 0; j < m; j++ ~ int j = m - 1; j >= 0; j-- ~ long j = 1; j <= m; ++j>>)"
INTEGER = "<<int ~ long ~ unsigned ~ short ~ unsigned char ~ long long>>"


def scalar(body: str, kind: str, start: str, *, valid_on: str = "", trap: bool = False,
           weight: float = 1) -> list[Piece]:
    """The statement with `s@` as a local, a global and a member. It is read after the loop."""
    member = body.replace("s@", "box@.s")
    return [
        Piece(body, before=f"{kind} s@ = {start};", after="keep(s@);", valid_on=valid_on, trap=trap,
              weight=weight),
        Piece(body, top=f"<<static  ~ >>{kind} s@;", before=f"s@ = {start};", after="keep(s@);",
              valid_on=valid_on, trap=trap, weight=weight / 4),
        Piece(member, before=f"struct {{ {kind} s; }} box@;\nbox@.s = {start};",
              after="keep(box@.s);",
              valid_on=valid_on, trap=True, weight=weight / 10),
    ]


MAINS = {
    1: [
        Piece("A[I] = VALUE;", weight=4),
        Piece("A[<<I + 1 ~ 2 * I ~ 45 - I ~ I + lo % 2 ~ I * stride>>] = VALUE;", weight=2),
        Piece("A[I] <<+= ~ -=>> SMALL;"),
        Piece("A[2 * I] = VALUE;\nA[2 * I + 1] = SMALL;"),
        Piece("A[I] = B[I] > B[I + 2] ? B[I] : B[I + 2];"),
        Piece(f"if ({SOMETIMES}) A[I] = VALUE;<< ~ \nelse A[I] = 1;>>"),
        Piece("if (w[I] > 6) continue;\nA[I] = VALUE;", weight=0.5),
        Piece("t@ = VALUE;\nA[I] = t@ + 1;", before="T t@ = 5;", after="<< ~ keep(t@);>>",
              weight=3),
        Piece("t@ = VALUE;\nA[I] = t@ + 1;", top="static T t@;", after="keep(t@);"),
        Piece("T t@ = VALUE;\nA[I] = t@ + w[I];"),
        Piece("if (w[I] > 4) t@ = VALUE;\nelse t@ = 2;\nA[I] = t@;", before="T t@;"),
        Piece("for (int j = 0; j < 4; j++) t@[j] = w[I + j];\nA[I] = B[I] + t@[0] + t@[3];",
              before="<<static  ~ >>T t@[4] = {0};", after="<< ~ keep(t@[2]);>>"),
        Piece("A[I] = B[I] + <<floor(sqrt(w[I])) ~ fabs(w[I] - 5.0) ~ fmax(w[I], 3) ~ "
              "ceil(sin(I))>>;"),
        Piece("A[k@] = VALUE;\n<<k@++ ~ k@ += 2 ~ k@ += step ~ k@ = k@ + 3>>;",
              before="int k@ = 1;",
              after="<< ~ keep(k@);>>"),
        Piece("switch (w[I] % 3) {\ncase 0: A[I] = VALUE; break;\ndefault: A[I] = 7;\n}",
              weight=0.5),
        Piece(f"if ({SOMETIMES}) t@ = VALUE;\nA[I] = t@;", before="T t@ = 3;", trap=True, weight=2),
        Piece("A[key[I]] <<= ~ +=>> SMALL;", trap=True, weight=2),
        Piece("A[I] = B[key[I]] + 1;", trap=True),
        Piece("A[BIN@] += SMALL;", top="#define BIN@ (I % 4)", trap=True),
        Piece("A[I + <<1 ~ 3 ~ 8 ~ stride + 10 ~ 45 - 44 * flag>>] = A[I] + SMALL;", trap=True),
        Piece("T t@ = 0;\nfor (int j = 0; j < 30; j++) t@ += w[I + j] % 2;\n"
              "A[I + <<2 ~ 4 ~ 9>>] = A[I] + t@;", trap=True, weight=2),
        Piece(f"A[I] = VALUE;\nif ({COLD}) <<A[0] = I ~ A[I + 1] = 2 ~ A[I] = A[I / 2]>>;",
              trap=True, weight=2),
        Piece("A[k@] = 1;\nk@ = k@ + 1;\nA[k@] = VALUE;\n<<k@ = 1 + k@ ~ if (!flag) k@++>>;",
              before="int k@ = 0;", after="keep(k@);", trap=True),
        Piece("A[k@] = VALUE;\nif (w[I] < 50) k@++;", before="int k@ = 0;", trap=True),
        Piece("A[0] = SMALL;\nA[I + 1] = A[0] + 1;", trap=True),
        Piece("A[(unsigned char)(I * (1 + 31 * flag))] = SMALL;", trap=True),
        Piece("for (int j = 0; j < <<m ~ 8 - 4 * flag ~ 1 + w[I] % 8>>; j++) t@[j] = w[I + j];\n"
              "A[I] = t@[<<0 ~ 5>>];", before="T t@[12] = {0};", after="keep(t@[6]);", trap=True),
        Piece("t@[I % 2] = SMALL;\nA[I] = t@[I % 2];", before="T t@[2] = {0};",
              after="keep(t@[0]);\nkeep(t@[1]);", trap=True),
        Piece("t@[0] = SMALL;\nt@[49999] = 1;\nA[I] = t@[0] + t@[49999];",
              before="<<static  ~ >>double t@[50000];", own_stack=400000, trap=True, weight=0.5),
        Piece("t@ = SMALL;\nA[I] = *alias@;", before="T t@ = 0, *alias@ = &t@;", trap=True),
        Piece("t@ = SMALL;\nA[I] = peek@();", trap=True,
              top="static T t@;\nstatic T peek@(void) { return t@; }"),
        Piece("A[I] = B[I] + shared_offset;\n<<--*count ~ if (w[I] > 4) *count -= 1>>;",
              valid_on="aimed", trap=True),
        Piece("A[I] = B[I] + offset@;", top="static __thread int offset@;",
              before="offset@ = 5;", trap=True),
        Piece("A[I] = nearbyint(w[I] + 0.25);", before="fesetround(FE_UPWARD);",
              after="fesetround(FE_TONEAREST);", trap=True, weight=0.5),
        Piece("lgamma(-0.5 - w[I] % 7);\nA[I] = signgam;", trap=True, weight=0.5),
    ],
    2: [
        Piece(f"{COLUMNS}\nA[I, j] = B[I, j] + <<w[j] ~ SMALL ~ j>>;", weight=4),
        Piece("for (j@ = 0; j@ < m; j@++)\nA[I, j@] = B[I, j@] + 1;", before="int j@ = -1;",
              after="<< ~ keep(j@);>>", weight=2),
        Piece(f"{COLUMNS}\nA[I, j] = B[I + 1, j] > B[I, j + 1] ? B[I + 1, j] : B[I, j + 1];"),
        Piece(f"{COLUMNS}\nA[I, j + 1] = A[I, j] + w[j];"),
        Piece("for (int j = 0; j < m - (int)I / 5; j++)\nA[I, j] += w[j];"),
        Piece(f"t@ = VALUE;\n{COLUMNS}\nt@ += w[I + j];\nA[I, 0] = t@;", before="T t@;", weight=2),
        Piece(f"{COLUMNS} {{\nt@ = B[I, j];\nA[I, j] = t@ + 1;\n}}", before="T t@ = 4;",
              after="<< ~ keep(t@);>>", weight=2),
        Piece(f"{COLUMNS} {{\nA[I, j] = 0;\nfor (int k = 0; k < 3; k++)\nA[I, j] += w[j + k];\n}}"),
        Piece("for (int j = 0; j < m; j++) t@[j] = B[I, j];\n"
              "for (int j = 0; j < m; j++) A[I, j] = t@[m - 1 - j] + 1;", before="T t@[12];"),
        Piece(f"{COLUMNS}\nA[I + 1, j + 1] = (A[I, j + 1] > A[I + 1, j] ? A[I, "
              "j + 1] : A[I + 1, j]) + w[j];",
              trap=True, weight=2),
        Piece(f"{COLUMNS}\nA[I + <<1 ~ 2>>, j] = A[I, <<j ~ j + 1>>] + w[j];", trap=True, weight=2),
        Piece(f"{COLUMNS}\nA[<<0 ~ key[I] % 48 ~ I / 2>>, j] += w[I + j];", trap=True, weight=2),
        Piece(f"{COLUMNS} t@ = w[I + j];\nA[I, 0] = t@;", before="T t@ = 1;", after="keep(t@);",
              trap=True),
        Piece(f"{COLUMNS} {{\nA[I, j] = B[I, j];\nif (w[I + j] > 50) <<break ~ A[0, j] = I>>;\n}}",
              trap=True),
        Piece(f"{COLUMNS} {{\nA[k@ / (m + 1), k@ % (m + 1)] = w[j];\nk@++;\n}}",
              before="int k@ = 0;",
              after="keep(k@);", trap=True),
    ],
}

SIDES = [
    *scalar("<<s@ += VALUE ~ s@ = s@ + VALUE ~ s@ = VALUE + s@ ~ s@ -= VALUE>>;",
            "<<double ~ long>>", "7", weight=3),
    *scalar("<<s@ += SMALL ~ s@ -= SMALL ~ s@++>>;", f"<<float ~ long double ~ {INTEGER}>>", "7"),
    *scalar(f"if ({SOMETIMES}) <<s@++ ~ s@ += SMALL>>;", "<<int ~ double>>", "1", weight=2),
    *scalar(f"{COLUMNS} s@ += w[I + j];", "<<int ~ double>>", "1"),
    *scalar("s@ *= 1 + w[I] % 2;", "<<double ~ unsigned ~ long>>", "3"),
    *scalar("s@ <<&= ~ |= ~ ^=>> SMALL + 64;", INTEGER, "85"),
    *scalar("s@ = s@ <<&& ~ ||>> <<w[I] > 50 ~ w[I] < 50>>;", "int", "<<0 ~ 1 ~ 5>>"),
    *scalar("<<if (w[I] > s@) s@ = w[I] ~ s@ = w[I] < s@ ? w[I] : s@ ~ "
            "s@ = s@ > w[I] ? s@ : w[I]>>;",
            "<<int ~ long ~ double>>", "5", weight=2),
    *scalar("<<if (x[I] > s@) s@ = x[I] ~ if (x[I] < s@) s@ = x[I] ~ s@ = fmax(s@, x[I])>>;",
            "double", "<<40 ~ x[2]>>", valid_on="nan"),
    *scalar("s@ = VALUE;", "T", "9", weight=2),
    *scalar(f"if ({SOMETIMES}) s@ = <<I ~ VALUE>>;", "T", "9", weight=2),
    # Heavy and uneven work, which gets `schedule(dynamic)`.
    *scalar("for (int j = 0; j < <<40 * (int)I ~ 150 * (w[I] % 10)>>; j++) s@ += j % 3;", "long",
            "0", weight=4),
    Piece("for (int j = 0; j < 4; j++) sums@[j] += w[I + j];", before="int sums@[4] = {1, 2};",
          after="show_int(sums@, 4);"),
    *scalar("<<s@ = s@ > x[I] ? s@ : x[I] ~ if (!(x[I] <= s@)) s@ = x[I] ~ "
            "s@ = s@ < x[I] ? s@ : x[I]>>;",
            "double", "40", valid_on="nan", trap=True),
    *scalar(f"if ({SOMETIMES}) s@ = <<sqrt(w[I]) ~ exp(w[I] % 9)>>;", "double", "-1", trap=True),
    *scalar("s@ = s@ || 100 / !flag > 200;", "int", "flag", trap=True, weight=0.5),
    *scalar("s@ = s@ && (flag ? (const int *)0 : w)[I] < 50;", "int", "!flag", trap=True,
            weight=0.5),
    *scalar(f"s@ += SMALL;\nif ({COLD}) <<s@ = 0 ~ s@ ^= 5 ~ s@ /= 2 ~ s@ = -s@>>;", "int", "1",
            trap=True),
    *scalar("s@ = SMALL - s@;", "int", "1", trap=True, weight=0.5),
    *scalar("s@ += (w[I] - 4.5);", "int", "1", trap=True, weight=0.5),
    *scalar("if (w[I] * 3 > s@) s@ = w[I] * 3;", "unsigned char", "1", trap=True, weight=0.5),
    *scalar("s@ <<+= ~ -= ~ ^= ~ |=>> w[I] > 7;", "bool", "0", trap=True, weight=0.5),
    Piece("if (<<w[I] > best@ ~ w[I] >= best@>>) best@ = w[I], place@ = I;",
          before="int best@ = -1, place@ = -1;", after="keep(best@);\nkeep(place@);", trap=True),
    Piece("if (x + key[I] > top@) top@ = x + key[I];", before="const double *top@ = x;",
          after="keep(top@ - x);", trap=True, weight=0.5),
    Piece("bins@[<<key[I] ~ w[I] % 64>>] <<+= SMALL ~ |= 4 ~ -= 1>>;",
          top="static int bins@[<<64 ~ 64 ~ 100000>>];", after="show_int(bins@, 64);", trap=True,
          weight=2),
    Piece(f"if ({SOMETIMES}) mesh@->bins[<<key[I] ~ w[I] % 64>>] += SMALL;",
          top="struct Mesh@ { long *bins; };",
          before="struct Mesh@ whole@, *mesh@ = &whole@;\n"
          "mesh@->bins = (long *)__builtin_calloc(64, sizeof(long));\nmesh@->bins[3] = 5;",
          after="for (int j = 0; j < 64; j++) keep(mesh@->bins[j]);\n__builtin_free(mesh@->bins);",
          trap=True, weight=2),
    Piece("cells@[key[I]].load += cells@[<<I ~ key[I + 1]>>].<<mass ~ mass ~ load>> % 7 + SMALL;",
          top="struct Cell@ { int mass, load; };",
          before="struct Cell@ *cells@ = (struct Cell@ *)__builtin_calloc(64, sizeof *cells@);\n"
          "for (int j = 0; j < 64; j++) cells@[j].mass = j;",
          after="for (int j = 0; j < 64; j++) keep(cells@[j].load);\n__builtin_free(cells@);", trap=True,
          weight=2),
    Piece("for (int j = 0; j < <<4 ~ 4 ~ 4 - flag * (w[I] % 2)>>; j++) room@.work[j] = w[I + j];\n"
          "s@ += room@.work[3];", top="struct Room@ { int *work; };",
          before="static int cells@[4];\nstruct Room@ room@ = {cells@};\nlong s@ = 0;",
          after="keep(s@);\nkeep(cells@[3]);", trap=True),
    Piece("<<*count -= 1 ~ if (w[I] > 4) --*count>>;", valid_on="aimed", trap=True),
    Piece("add@(&s@, SMALL);", top="static void add@(long *to, int term) { *to += term; }",
          before="long s@ = 0;", after="keep(s@);", trap=True),
    Piece("static int calls@;\nif (flag) keep(++calls@);", trap=True, weight=0.5),
    Piece("roots@[I] = <<sqrt ~ log>>(x[I]);", top="static double roots@[64];", before="errno = 0;",
          after="keep(errno);\nshow_double(roots@, 64);", trap=True),
    Piece("if (CHECKED@ && w[I] < 0) <<return ~ goto out@ ~ break>>;", top="#define CHECKED@ 0",
          after="out@:;", trap=True),
]


def whole(code: str, valid_on: str = "", *, top: str = "", trap: bool = True,
          own_stack: int = 0) -> Piece:
    return Piece(FUNCTION.replace("CODE", code), top=top, valid_on=valid_on, trap=trap,
                 own_stack=own_stack)


WHOLES = [
    whole("LOOP for (T *p = a; <<p < a + n ~ p != a + n>>; p++) *p += 2;", trap=False),
    whole("LOOP for (int i = 0; i < n; i++) a[i] = b[i] + 1;", "overlap null negative", trap=False),
    whole("for (int time = 0; time < 2; time++) {\nLOOP for (int i = 1; i < n; i++)\n"
          "a[i] = b[i - 1] + 1;\n"
          "for (int i = 1; i < n; i++)\nb[i] = a[i + 1];\n}", "overlap null negative", trap=False),
    whole("LOOP for (int i = 0; i < n; i++)\nfor (int j = 0; j < m; j++)\na[j] += w[i + j];",
          "huge null negative"),
    whole("double sums[m + 1];\nfill_double(sums, m + 1);\nLOOP for (int i = 0; i < n; i++)\n"
          "for (int j = 0; j < m; j++)\nsums[j] += w[i + j];\nshow_double(sums, m);", "huge",
          own_stack=320000),
    whole("double row[m + 1];\nLOOP for (int i = 0; i < n; i++) {\n"
          "for (int j = 0; j <= m; j++) row[j] = w[i + j];\na[i] = row[0] + row[m];\n}", "huge",
          own_stack=320000),
    whole("LOOP for (int i = 0; i < n; i++)\nfor (int j = 0; j < 9000000 * flag + 8; j++) {\n"
          "if (j >= 8) break;\na[j] += w[i];\n}"),
    *[whole("static T p[64], q[64];\nT t = 0, s = 0;\nfill_KIND(p, 64);\nfill_KIND(q, 64);\n"
            "for (int neighbour = 0; neighbour < 6; neighbour++) {\n<< ~  ~ if (!flag)>>\n"
            "LOOP for (int i = 0; i < n; i++) "
            "<<p[i] = q[i + 1] + 1 ~ t = q[i], s += t ~ a[i] = w[i]>>;\n"
            "for (int i = 0; i < <<n ~ hi>>; i++) "
            "<<q[i] = p[40 - i] ~ t = p[i], q[i] = t ~ q[i] = s < i>>;\n"
            "for (int i = 0; i < n; i++) <<s += p[i] > q[i] ~ p[i] = w[i]>>;\n}\n"
            "show_KIND(p, 64);\nshow_KIND(q, 64);\nkeep(s);", "negative", trap=False)] * 2,
    whole("T *to = a;\nLOOP for (int i = 0; i < n; i++) *to++ = *b++ + 1;\nkeep(to - a);",
          "overlap"),
    whole("unsigned char *bytes = (unsigned char *)a, *from = (unsigned char *)b;\n"
          "LOOP for (int i = 0; i < n; i++) memcpy(bytes + i * sizeof *a, from + i * sizeof *a, "
          "sizeof *a);",
          "null"),
    whole("static struct { unsigned low : 4, high : 4; } bits[64];\n"
          "LOOP for (int i = 0; i < n; i++) {\nbits[i].low = w[i];\nbits[i + 1].high = i;\n}\n"
          "keep(bits[10].low + 16 * bits[10].high);"),
    whole("int cells[64] = {0}, *end = flag ? cells + 9 : count;\ncells[9] = n;\n"
          "LOOP for (int i = 0; i < *end; i++) cells[i] = w[i] % 10;\nshow_int(cells, 64);"),
]
