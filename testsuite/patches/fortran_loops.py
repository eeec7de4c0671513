"""DO statements and storages of Fortran. A semicolon ends a line, and digits label one.

Dummy arguments may not overlap, so only pointers and EQUIVALENCE make arrays do so.
"""

from pieces import Piece


def header(control: str, valid_on: str = "negative", *, declare: str = "integer :: i",
           before: str = "", after: str = "", top: str = "", trap: bool = False,
           weight: float = 1) -> Piece:
    forms = [f"do {control}; BODY; end do"] * 2 + [
        f"do 10 {control}; BODY; 10 continue", f"do 20, {control}; BODY; 20 end do",
        f"sweep: do {control}; BODY; end do sweep"]
    return Piece(f"LOOP <<{' ~ '.join(forms)}>>", declare=declare, before=before, after=after,
                 top=top,
                 spelling="i", valid_on=valid_on, trap=trap, weight=weight)


KEEP_COUNTER = "call keep(dble(i))"
HEADERS = [
    header("i = 1, n", declare="integer<< ~  ~ (8) ~ (2)>> :: i", weight=6),
    header("i = <<n, 1, -1 ~ n - 1, 0, -2 ~ n, 1, -step>>", weight=2),
    header("i = <<lo, hi ~ lo, hi, 3 ~ lo, hi, step ~ hi, lo, -1>>", "negative sentinel", weight=3),
    header("i = <<1, n ~ lo, hi, 2 ~ n, 1, -1>>", after=KEEP_COUNTER, weight=2),
    header("i = 1, size@", top="integer :: size@", before="size@ = n"),
    header("i = <<1, min(n, hi) ~ max(1, lo), n ~ 1, count>>"),
    Piece("LOOP do part@ = 0, <<1 ~ 2 ~ flag + 1>>; "
          "do i = <<1, 13 ~ 1, n / 3 ~ part@, 12 ~ 13, 1, -2>>; BODY; end do; end do",
          declare="integer :: i, part@", spelling="(13 * part@ + i)",
          before="i = 0", after=f"<< ~  ~ {KEEP_COUNTER}>>", valid_on="negative", weight=3),
    header("i = 1, n", declare="integer, save :: i", after=KEEP_COUNTER, trap=True),
    header("i = 1, n", declare="integer :: i; common /counter@/ i", after=KEEP_COUNTER, trap=True),
    header("i = 1 + 39 * flag, 40 - 39 * flag, 1 - 2 * flag", "", trap=True),
    header("i = i, n", before="i = lo", after=KEEP_COUNTER, trap=True),
    Piece("LOOP do i = 1, last; last = i; BODY; end do", declare="integer :: i, last",
          before="last = n", spelling="i", trap=True),
    Piece("LOOP do i = 1, n; BODY; if (w(i) > 50) <<exit ~ goto 90 ~ return>>; end do; 90 continue",
          declare="integer :: i", spelling="i", trap=True),
    Piece("LOOP do i = 1, n; if (checked) <<exit ~ return>>; BODY; end do", spelling="i", trap=True,
          declare="integer :: i; logical, parameter :: checked = .false."),
    Piece("LOOP do while (i < n); i = i + 1; BODY; end do", declare="integer :: i", before="i = 0",
          spelling="i", trap=True),
    Piece("if (flag == 1) goto 30; keep_going = 1; LOOP 30 do i = 1, n; BODY; end do",
          declare="integer :: i, keep_going", spelling="i", trap=True),
    Piece("LOOP do i = 1, n; BODY; end do", declare="integer :: i", spelling="current()", trap=True,
          helpers="integer function current(); current = i; end function"),
]

ARGUMENTS = "n, m, stride, lo, hi, step, flag, shift, a, b, factor, count, w, x, key"
SCALARS = ("integer :: n, m, stride, lo, hi, step, flag, shift, count, w(0:*), key(0:63); "
           "real(8) :: x(0:*); T :: factor")
UNUSED = "T :: a(*), b(*)"


def subroutine(arrays: str, name: str = "kernelNUMBER") -> str:
    return (f"subroutine {name}({ARGUMENTS}); use dataNUMBER; implicit none; {SCALARS}; {arrays}; "
            "CODE; end subroutine")


def behind_interface(arrays: str, shape: str) -> str:
    """A module procedure, and the kernel that calls it."""
    caller = subroutine(f"T :: a({shape}), b({shape})").replace("use data", "use code")
    return (f"module codeNUMBER; contains; {subroutine(arrays, 'work')}; end module; "
            + caller.replace("CODE", f"call work({ARGUMENTS})"))


def storages(at: str, shape: str, deferred: str) -> list[Piece]:
    """`at` is the subscripts of an element, and `shape` holds 600 of them."""
    both = f"a@({shape}), b@({shape})"
    assumed = deferred.replace(":", "0:")

    def own(*, top: str = "", declare: str = "", before: str = "", after: str = "",
            name: str = "NAME@", valid_on: str = "", trap: bool = False) -> Piece:
        a, b = name.replace("NAME", "a"), name.replace("NAME", "b")
        return Piece(subroutine(UNUSED), top=top, declare=declare, spelling=f"{name}({at})",
                     before=f"{before}; call fill_KIND({a}, 600); call fill_KIND({b}, 600)",
                     after=f"call show_KIND({a}, 600); {after}", valid_on=valid_on, trap=trap)

    return [
        Piece(subroutine(f"T :: a({shape}), b({shape})"), spelling=f"NAME({at})", weight=3),
        Piece(behind_interface(f"T :: a({assumed}), b({assumed})", shape), spelling=f"NAME({at})",
              weight=2),
        Piece(behind_interface(f"T, optional :: a({shape}), b({shape})", shape),
              spelling=f"NAME({at})", weight=0.5),
        own(top=f"T :: {both}"),
        own(declare=f"T<<, save ~ >> :: {both}"),
        own(declare=f"T :: {both}; common /arrays@/ a@, b@"),
        own(top=f"T, allocatable :: a@({deferred}), b@({deferred})",
            before=f"if (.not. allocated(a@)) allocate({both})",
            after="deallocate(a@, b@)"),
        own(declare=f"T, allocatable :: a@({deferred}), b@({deferred})",
            before=f"allocate({both})"),
        own(top=f"type grid@; T :: a({shape}), b({shape}); end type", declare="type(grid@) :: g",
            name="g%NAME"),
        Piece(subroutine(UNUSED), top="T, target :: pool@(-99:1900)", spelling=f"NAME@({at})",
              declare=f"T, pointer :: a@({deferred}), b@({deferred})", valid_on="overlap",
              before=f"call fill_KIND(pool@, 2000); a@({shape}) => pool@(0:); "
                     f"b@({shape}) => pool@(shift:)", after="call show_KIND(pool@, 2000)"),
        own(declare=f"T :: {both}, pool@(700); equivalence (pool@(<<1 ~ 2 ~ 30>>), a@), "
                    "(pool@(1), b@)",
            trap=True),
        Piece(subroutine(f"T :: a({shape}), b({shape})"), spelling=f"NAME({at})", trap=True,
              declare="real(8) :: big@(<<40000 ~ 2000000>>)", before="call fill_double(big@, 9)",
              after="call show_double(big@, 9)"),
    ]


STORAGES = {
    1: [*storages("ROW", "0:599", ":"),
        Piece(subroutine("T :: a(0:*), b(0:*)"), spelling="NAME(ROW)", weight=2),
        Piece(subroutine("T :: a(1), b(1)"), spelling="NAME(ROW + 1)")],
    2: [*storages("COLUMN, ROW", "0:11, 0:49", ":, :"),
        Piece(subroutine("T :: a(0:m + 2, 0:*), b(0:m + 2, 0:*)"), spelling="NAME(COLUMN, ROW)",
              weight=2),
        Piece(subroutine("T :: a(0:*), b(0:*)"), spelling="NAME((ROW) * stride + COLUMN)",
              weight=2)],
}
