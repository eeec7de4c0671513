"""What C++ adds. Those that need <vector> stand apart, since it is slow to compile."""

from c_bodies import whole
from c_loops import ANYWHERE, ARGUMENTS, FUNCTION, PARAMETERS, header, own_arrays
from pieces import Piece

HEADERS = [
    header("for (<<int i{0} ~ auto i = 0 ~ int i(0) ~ decltype(n) i = 0>>; i < n; ++i)", "negative",
           weight=4),
    header("for (int i = 0; i < size; ++i)", "negative",
           before="const int &size = <<n ~ *count>>;"),
    header("for (i = 0; i < n; ++i)", "negative", before="int cell = 0, &i = cell;",
           after="keep(cell);", trap=True),
    header("for (int i : Range@{n})", trap=True, top=(
        "struct Range@ {\nstruct Place {\nint i;\nint operator*() const { return i; }\n"
        "void operator++() { ++i; }\nbool operator!=(Place other) const { return i != other.i; "
        "}\n};\n"
        "int n;\nPlace begin() const { return {0}; }\nPlace end() const { return {n}; }\n};")),
    header("for (<<int ~ const auto &>> i : places)", trap=True,
           before="int places[6] = {0, 3, 9, 12 - 9 * flag, 20, 30};\nif (n < 1) return;"),
]


def storages(at: str) -> list[Piece]:
    element = f"NAME[{at}]"
    call = FUNCTION.replace("CODE", f"CALLEE({ARGUMENTS});")
    return [
        Piece(FUNCTION.replace("CODE", "<<[&] ~ [=]() mutable>> {\nCODE\n}();"), spelling=element,
              valid_on=ANYWHERE, weight=2),
        Piece(f"template <class Cell>\nvoid work@({PARAMETERS.replace('T *', 'Cell *')}) {{\n"
              f"CODE\n}}\n"
              + call.replace("CALLEE", "work@"), spelling=element, valid_on=ANYWHERE, weight=2),
        Piece(f"struct Solver@ {{\nT *a_, *b_;\nvoid run({PARAMETERS}) {{\nCODE\n}}\n}};\n"
              + call.replace("CALLEE", "Solver@{a, b}.run"), spelling=f"NAME_[{at}]",
              valid_on=ANYWHERE, weight=2),
        Piece(FUNCTION, before="T *&a@ = a, *&b@ = b;", spelling=f"NAME@[{at}]", valid_on=ANYWHERE),
        own_arrays(f"NAME_cells[{at}]", "NAME@", top="namespace { T a@[600], b@[600]; }",
                   before="auto &a_cells = a@;\nauto &b_cells = b@;"),
        own_arrays(f"NAME@[{at}]", "NAME@", top="thread_local T a@[600], b@[600];", trap=True),
    ]


def vector_storages(at: str) -> list[Piece]:
    vectors = "std::vector<T> a@(600), b@(600);"
    return [own_arrays(f"NAME@[{at}]", "NAME@.data()", before=vectors, weight=12),
            own_arrays(f"NAME@.at({at})", "NAME@.data()", before=vectors, trap=True, weight=4)]


SIDES = [
    Piece("total@ += SMALL;", before="long s@ = 2, &total@ = s@;", after="keep(s@);"),
    Piece("total@ += SMALL;\ns@ += 1;",
          before="long s@ = 2, other@ = 0, &total@ = flag ? s@ : other@;",
          after="keep(s@);\nkeep(other@);", trap=True),
    Piece("add@(SMALL);", before="long s@ = 0;\nauto add@ = [&](int term) { s@ += term; };",
          after="keep(s@);", trap=True),
    Piece("space@::s += SMALL;", top="namespace space@ { <<thread_local  ~ >>long s; }",
          after="keep(space@::s);", trap=True),
    Piece("work@.t[I % 2] = SMALL;\ns@ += work@.t[I % 2];", after="keep(s@);", trap=True,
          top="struct Work@ {\nint *table = new int[4];\nint t[2];\n~Work@() { delete[] table; "
              "}\n};",
          before="Work@ work@;\nlong s@ = 0;"),
]

WHOLES = [
    whole("T cells[40];\nfill_KIND(cells, 40);\nLOOP for (<<auto ~ T>> &cell : cells) cell += m;\n"
          "show_KIND(cells, 40);", trap=False),
    whole("keep(sum@(n));", top="constexpr long sum@(int n) {\nlong s = 0;\n"
          "LOOP for (int i = 0; i < n; i++) s += i;\nreturn s;\n}\nstatic_assert(sum@(4) == 6);"),
    whole("try {\nLOOP for (int i = 0; i < n; i++) a[i] = checked@(w[i]);\n} catch (int) {\n"
          "keep(1);\n}",
          top="static int checked@(int value) {\nif (value > 50) throw value;\nreturn value;\n}"),
    whole("advance@(a, b, n);\nint other[64] = {};\nadvance@(other + 1, other, flag * n);\n"
          "show_int(other, 64);", "overlap",
          top="template <class Cell>\nvoid advance@(Cell *to, const Cell *from, int n) {\n"
          "LOOP for (int i = 0; i < n; i++) to[i] = from[i] + 1;\n}"),
    whole("add@(a[flag ? 20 : 99], a, n);",
          top="static void add@(T &sum, const T *terms, int n) {\n"
          "LOOP for (int i = 0; i < n; i++) sum += terms[i];\n}"),
]

VECTOR = "std::vector<T> cells(b, b + n);\n"
SHOW_VECTOR = "\nshow_KIND(cells.data(), n);"
VECTOR_WHOLES = [
    whole("Mesh@ mesh;\nauto &sums = mesh.sums;\nLOOP for (int i = 0; i < n; i++) {\n"
          "<<mesh.sums ~ sums>>[key[i]] += w[i];\n<<mesh.sums ~ sums>>[key[i + 1]] -= 1;\n}\n"
          "show_int(mesh.sums.data(), 64);",
          top="struct Mesh@ { std::vector<int> sums = std::vector<int>(64, 1); };"),
    whole("std::vector<int> work(8, 1);\nLOOP for (int i = 0; i < n; i++) {\n"
          "for (int j = 0; j < <<8 ~ 8 - flag ~ 1 + w[i] % 8>>; j++) work[j] = w[i + j];\n"
          "a[i] = work[<<0 ~ 7>>];\n}\n<<keep(work[7]); ~ >>"),
    whole(f"{VECTOR}LOOP for (auto &cell : cells) cell += m;{SHOW_VECTOR}", trap=False),
    whole(f"{VECTOR}LOOP for (auto it = cells.begin(); <<it != ~ it < >> cells.end(); "
          "++it) *it += m;"
          + SHOW_VECTOR, trap=False),
    whole(f"{VECTOR}LOOP for (<<size_t ~ int>> i = 0; i < cells.size(); i++) cells[i] += w[i];"
          + SHOW_VECTOR, trap=False),
    whole(f"{VECTOR}try {{\nLOOP for (int i = 0; i < n + flag; i++) cells.at(i) = i;\n"
          f"}} catch (...) {{\nkeep(1);\n}}{SHOW_VECTOR}"),
    whole("std::vector<bool> bits(64);\nLOOP for (int i = 0; i < n; i++) bits[i] = w[i] > 4;\n"
          "keep(bits[9]);"),
    whole(f"{VECTOR}LOOP for (int i = 0; i < n; i++) {{\na[i] = i;\n"
          f"if (w[i] > 50) cells.push_back(i);\n}}\nkeep(cells.empty() ? 0 : cells.back());"),
]
