"""Statements and whole kernels of Fortran."""

from fortran_loops import subroutine
from pieces import Piece

SMALL = "<<w(I) ~ w(I) ~ w(I + 1) ~ int(I) ~ 2 * w(I) ~ mod(int(I), 5)>>"
VALUES = {1: "<<B[I] ~ B[I] + SMALL ~ B[I + 1] + SMALL ~ factor + SMALL>>",
          2: "<<B[I, 0] ~ B[I, 1] + SMALL ~ SMALL>>"}
COLD = "<<w(I) > 50 ~ flag == 1 ~ x(I) .lt. 0>>"
SOMETIMES = "<<w(I) > 4 ~ w(I) .lt. 50 ~ mod(int(I), 3) == 0 ~ flag == 0 ~ w(I) > 50>>"
COLUMNS = "do j@ = <<1, m ~ 0, m - 1 ~ m, 1, -1>>"
COLUMN = "integer :: j@"
TEMPORARY = "T :: t@"
KEEP_TEMPORARY = "call keep(dble(t@))"


def scalar(body: str, kind: str, start: str, *, valid_on: str = "", trap: bool = False,
           weight: float = 1) -> list[Piece]:
    """The statement with `s@` in several kinds of storage. It is read after the loop."""
    value = "merge(1d0, 0d0, s@)" if kind == "logical" else "dble(s@)"

    def stored(top: str, declare: str, share: float, odd: bool = False, name: str = "s@",
               before: str = "") -> Piece:
        return Piece(body.replace("s@", name), top=top, declare=f"{COLUMN}; {declare}",
                     before=f"{before}; {name} = {start}", valid_on=valid_on, trap=trap or odd,
                     after=f"call keep({value.replace('s@', name)})", weight=weight * share)

    return [
        stored("", f"{kind}<< ~  ~ , save>> :: s@", 1),
        stored(f"{kind} :: s@", "", 0.2),
        stored("", f"{kind} :: s@; common /scalars@/ s@", 0.15),
        stored("", f"{kind} :: s@; namelist /group@/ s@", 0.07, True),
        stored("", f"{kind}, <<allocatable ~ pointer>> :: s@", 0.07, True, before="allocate(s@)"),
        stored(f"type box@; {kind} :: s; end type", "type(box@) :: o@", 0.07, True, "o@%s"),
    ]


MAINS = {
    1: [
        Piece("A[I] = VALUE", weight=4),
        Piece("A[<<I + 1 ~ 2 * I ~ 45 - I ~ I * stride>>] = VALUE", weight=2),
        Piece("A[I] = A[I] + SMALL"),
        Piece("A[I] = max(B[I], B[I + 2])"),
        Piece(f"if ({SOMETIMES}) then; A[I] = VALUE; <<else; A[I] = 1; ~ >> end if"),
        Piece("if (w(I) > 6) cycle; A[I] = VALUE", weight=0.5),
        Piece("t@ = VALUE; A[I] = t@ + 1", declare=TEMPORARY, before="t@ = 5",
              after=f"<< ~ {KEEP_TEMPORARY}>>", weight=3),
        Piece("t@ = VALUE; A[I] = t@ + 1", top=TEMPORARY, before="t@ = 5", after=KEEP_TEMPORARY),
        Piece("if (w(I) > 4) then; t@ = VALUE; else; t@ = 2; end if; A[I] = t@", declare=TEMPORARY),
        Piece("<<do j@ = 1, 4; t@(j@) = w(I + j@); end do ~ t@ = w(I:I + 3)>>; "
              "A[I] = t@(1) + t@(4)",
              declare=f"{COLUMN}; T :: t@(4)"),
        Piece("A[I] = B[I] + <<aint(sqrt(dble(w(I)))) ~ abs(w(I) - 5) ~ nint(sin(dble(I)))>>"),
        Piece("A[k@] = VALUE; k@ = k@ + <<1 ~ 2 ~ step>>", declare="integer :: k@", before="k@ = 1",
              after="<< ~ call keep(dble(k@))>>"),
        Piece("block; T :: t@; t@ = VALUE; A[I] = t@; end block", weight=0.5),
        Piece(f"if ({SOMETIMES}) t@ = VALUE; A[I] = t@", declare=TEMPORARY, before="t@ = 3",
              trap=True, weight=2),
        Piece("A[key(I)] = <<A[key(I)] +  ~ >>SMALL", trap=True, weight=2),
        Piece("A[I + <<1 ~ 3 ~ stride ~ 45 - 44 * flag>>] = A[I] + SMALL", trap=True),
        Piece("t@ = 0; do j@ = 1, 30; t@ = t@ + mod(w(I + j@), 2); end do; A[I + <<2 ~ "
              "9>>] = A[I] + t@",
              declare=f"{COLUMN}; {TEMPORARY}", trap=True),
        Piece(f"A[I] = VALUE; if ({COLD}) <<A[0] = I ~ A[I + 1] = 2>>", trap=True, weight=2),
        Piece("t@ = SMALL; A[I] = t@", declare=f"{TEMPORARY}; namelist /group@/ t@", trap=True),
        Piece("t@ = SMALL; A[I] = twin@", declare="T :: t@, twin@; equivalence (t@, twin@)",
              trap=True),
        Piece("t@ = SMALL; A[I] = peek@()", declare=TEMPORARY, trap=True,
              helpers="T function peek@(); peek@ = t@; end function"),
        Piece("t@ = SMALL; A[I] = alias@", declare="T, target :: t@; T, pointer :: alias@",
              before="alias@ => t@", trap=True),
        Piece("associate (u@ => t@); t@ = SMALL; A[I] = u@; end associate", declare=TEMPORARY,
              trap=True),
        Piece("t@(1) = SMALL; t@(50000) = 1; A[I] = t@(1) + t@(50000)", trap=True,
              declare="real(8)<< ~ , save>> :: t@(50000)", weight=0.5),
        Piece("do j@ = 1, <<m ~ 8 - 4 * flag>>; t@(j@) = w(I + j@); end do; A[I] = t@(6)",
              declare=f"{COLUMN}; T :: t@(12)", before="t@ = 0", after="call keep(dble(t@(7)))",
              trap=True),
        Piece("A[I] = maxloc(names@, dim=1); names@(mod(int(I), "
              "4) + 1)(1:1) = achar(97 + w(I) / 9)",
              declare="character(2) :: names@(4)", before="names@ = 'aa'", trap=True, weight=0.5),
        Piece("A[I] = merge(1, 0, associated(p@, q@)); q@ => cells@(:, 2)", trap=True, weight=0.5,
              declare="real, target :: cells@(4, 2); real, pointer :: p@(:), q@(:)",
              before="p@ => cells@(:, 2); q@ => cells@(:, 1)"),
    ],
    2: [
        Piece(f"{COLUMNS}; A[I, j@] = B[I, j@] + <<w(j@) ~ SMALL>>; end do", declare=COLUMN,
              before="j@ = -1", after="<< ~  ~ call keep(dble(j@))>>", weight=5),
        Piece("do 40 j@ = 1, m; 40 A[I, j@] = max(B[I + 1, j@], B[I, j@ + 1])", declare=COLUMN),
        Piece(f"{COLUMNS}; A[I, j@ + 1] = A[I, j@] + w(j@); end do", declare=COLUMN),
        Piece("do j@ = 1, m - I / 5; A[I, j@] = A[I, j@] + w(j@); end do", declare=COLUMN),
        Piece(f"t@ = VALUE; {COLUMNS}; t@ = t@ + w(I + j@); end do; A[I, 0] = t@",
              declare=f"{COLUMN}; {TEMPORARY}", weight=2),
        Piece(f"{COLUMNS}; t@ = B[I, j@]; A[I, j@] = t@ + 1; end do", before="t@ = 4",
              declare=f"{COLUMN}; {TEMPORARY}", after=f"<< ~ {KEEP_TEMPORARY}>>", weight=2),
        Piece("do j@ = 1, m; t@(j@) = B[I, j@]; end do; do j@ = 1, m; A[I, "
              "j@] = t@(m + 1 - j@); end do",
              declare=f"{COLUMN}; T :: t@(<<12 ~ m>>)"),
        Piece("do j@ = 1, m; A[I + 1, j@] = max(A[I, j@], A[I + 1, j@ - 1]) + w(j@); end do",
              declare=COLUMN, trap=True),
        Piece(f"{COLUMNS}; A[I + <<1 ~ 2>>, j@] = A[I, <<j@ ~ j@ + 1>>] + w(j@); end do",
              declare=COLUMN, trap=True),
        Piece(f"{COLUMNS}; A[0, j@] = A[0, j@] + w(I + j@); end do", declare=COLUMN, trap=True),
        Piece(f"{COLUMNS}; if (flag == 0) t@ = w(I + j@); A[I, j@] = t@; end do", before="t@ = 1",
              declare=f"{COLUMN}; {TEMPORARY}", trap=True),
    ],
}

SIDES = [
    *scalar("s@ = <<s@ + VALUE ~ VALUE + s@ ~ s@ - (VALUE)>>", "<<real(8) ~ integer(8)>>", "7",
            weight=3),
    *scalar(f"if ({SOMETIMES}) s@ = s@ + <<1 ~ SMALL>>", "<<integer ~ real ~ complex>>", "1",
            weight=2),
    *scalar(f"{COLUMNS}; s@ = s@ + w(I + j@); end do", "<<integer ~ real(8)>>", "1"),
    *scalar("s@ = s@ * (1 + mod(w(I), 2))", "<<real(8) ~ integer(8)>>", "3"),
    *scalar("s@ = <<iand ~ ior ~ ieor>>(s@, SMALL + 64)", "integer", "85"),
    *scalar("s@ = s@ <<.and. ~ .or. ~ .eqv. ~ .neqv.>> <<w(I) > 50 ~ w(I) < 9>>", "logical",
            "<<.true. ~ .false.>>"),
    *scalar("<<s@ = max(s@, w(I)) ~ s@ = min(w(I), s@) ~ if (w(I) > s@) s@ = w(I)>>", "integer",
            "5",
            weight=2),
    *scalar("<<if (x(I) > s@) ~ if (x(I) < s@)>> s@ = x(I)", "real(8)", "<<40 ~ x(2)>>",
            valid_on="nan"),
    *scalar("s@ = VALUE", "T", "9", weight=2),
    *scalar(f"if ({SOMETIMES}) s@ = <<I ~ VALUE>>", "T", "9", weight=2),
    Piece("<<do j@ = 1, 4; s@(j@) = s@(j@) + w(I + j@); end do ~ s@ = s@ + w(I:I + 3)>>",
          declare=f"{COLUMN}, s@(4)", before="s@ = 1", after="call show_int(s@, 4)"),
    *scalar("if (.not. x(I) <= s@) s@ = x(I)", "real(8)", "40", valid_on="nan", trap=True),
    *scalar(f"if ({SOMETIMES}) s@ = <<exp ~ sqrt>>(dble(w(I)))", "real(8)", "-1", trap=True),
    *scalar(f"s@ = s@ + SMALL; if ({COLD}) s@ = <<0 ~ s@ / 2>>", "integer", "1", trap=True),
    *scalar("s@ = <<SMALL - s@ ~ s@ + (w(I) - 4.5)>>", "integer", "1", trap=True),
    Piece("if (w(I) > best@) then; best@ = w(I); place@ = I; end if", trap=True,
          declare="integer :: best@, place@", before="best@ = -1; place@ = -1",
          after="call keep(dble(best@)); call keep(dble(place@))"),
    Piece("bins@(key(I)) = bins@(key(I)) + SMALL",
          top="integer :: bins@(0:<<63 ~ 63 ~ 99999>>) = 0",
          after="call show_int(bins@, 64)", trap=True, weight=2),
    Piece("bins@(key(I))%s = bins@(key(I))%s + 1", top="type bin@; integer :: s = 0; end type",
          declare="type(bin@) :: bins@(0:63)", after="call keep(dble(bins@(1)%s))", trap=True),
    Piece("mesh@%bins(key(I)) = mesh@%bins(key(I)) + SMALL", declare="type(grid@) :: mesh@",
          top="type grid@; integer, allocatable :: bins(:); end type",
          before="allocate(mesh@%bins(0:63)); mesh@%bins = 1",
          after="call show_int(mesh@%bins, 64)", trap=True, weight=2),
    Piece("call add@(SMALL)", declare="integer :: s@", before="s@ = 0", after="call keep(dble(s@))",
          helpers="subroutine add@(term); integer :: term; s@ = s@ + term; end subroutine",
          trap=True),
]


def whole(code: str, valid_on: str = "", *, procedure: str = "", top: str = "", trap: bool = True,
          arrays: str = "T :: a(*), b(*)") -> Piece:
    kernel = subroutine(f"{arrays}; integer :: i, j").replace("CODE", code)
    if procedure:
        kernel = (f"module codeNUMBER; contains; {procedure}; end module; "
                  + kernel.replace("use data", "use code"))
    return Piece(kernel, top=top, valid_on=valid_on, trap=trap)


COLUMN_SUMS = "LOOP do 50 i = 1, n; do 50 j = 1, m; 50 a(j) = a(j) + w(i + j)"
WHOLES = [
    whole("LOOP do 50 i = 1, n; do 50 j = 1, m; 50 a(j, i) = b(j, i) + 1", trap=False,
          arrays="T :: a(m, n), b(m, n)"),
    whole("LOOP do i = 1, n; a(:, i) = b(:, i) + w(i); end do", trap=False,
          arrays="T :: a(m, n), b(m, n)"),
    whole("call keep(dble(total(n, w)))", trap=False,
          procedure="integer function total(n, w); integer :: w(n); total = 0; "
                    "LOOP do i = 1, n; total = total + w(i); end do; end function"),
    whole("a(1:n) = ramp(n)", trap=False,
          procedure="function ramp(n) result(cells); T :: cells(n); "
                    "LOOP do i = 1, n; cells(i) = i; end do; end function"),
    whole("call inner; contains; subroutine inner; LOOP do i = 1, n; j = w(i); a(i) = b(i) + j; "
          "end do; end subroutine", trap=False),
    whole("do neighbour = 1, 6; j = flag; LOOP do i = 1, n; a(1, i) = b(1, n + 1 - i) + j; end do; "
          "do i = 1, n; <<do j = 1, m; b(j, i) = a(1, i); end do ~ j = w(i); b(1, i) = j ~ "
          "if (.false.) print *, (w(j), j = 1, 2); b(1, i) = i>>; end do; end do", trap=False,
          arrays="T :: a(m + 1, n), b(m + 1, n); integer :: neighbour"),
    whole(COLUMN_SUMS, "huge", arrays="T :: a(<<1 ~ * ~ m>>), b(1)"),
    whole("allocate(row(0:m)); LOOP do i = 1, n; do j = 0, m; row(j) = w(i + j); end do; "
          "a(i) = row(0) + row(m); end do", "huge",
          arrays="T :: a(*), b(*); real(8), allocatable :: row(:)"),
    whole("call ramp(a, n)",
          procedure="pure subroutine ramp(a, n); integer, intent(in) :: n; T, "
                    "intent(inout) :: a(n); "
                    "LOOP do i = 1, n; a(i) = i; end do; end subroutine"),
    whole("if (flag == 0) call tally(a, n, count); if (flag == 1) call tally(a, n)",
          procedure="subroutine tally(a, n, calls); integer, optional :: calls; T :: a(n); "
                    "LOOP do i = 1, n; a(i) = i; if (present(calls)) calls = calls + 1; end do; "
                    "end subroutine"),
    whole("call sum_up(n, w)", top="integer :: total = 0",
          procedure="subroutine sum_up(n, w); use dataNUMBER, only: s => total<< ~ , total>>; "
                    "integer :: w(n); LOOP do i = 1, n; s = s + w(i); end do; call keep(dble(s)); "
                    "end subroutine"),
    *[whole("i = 7; LOOP do concurrent (i = <<1:n ~ n:1:-1 ~ lo + 1:hi:3 ~ 1:n:step ~ "
            "2:n, a(i - 1) > 3 ~ 1:n, w(i) > 4>>); <<a(i) = b(i) + 1 ~ j = w(i); a(i) = j ~ "
            "if (w(i) > 6) cycle; a(i) = a(i) - i>>; end do; call keep(dble(i))", "negative",
            trap=False),
      whole("LOOP rows: do concurrent (j = 1:<<m ~ size(a, 1)>>, i = 1:n<< ~ , b(j, i) > 3>>); "
            "a(j, i) = b(j, i) + <<i ~ w(i + j)>>; end do rows", trap=False,
            arrays="T :: a(m, n), b(m, n)")] * 2,
]
