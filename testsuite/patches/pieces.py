"""Pieces of kernels, and the notation that they are written in.

A kernel is a loop header, a storage for its arrays, a main statement and a few side statements.
Any choice of these is valid, since each keeps to these rules:

- The index stays within 0 to 40, and a column within 0 to 11.
- What is stored is one element of A or B, plus something small. So values grow only linearly,
  however the arrays overlap: no integer overflows and each floating-point sum is exact.
- `w` (integers, under 10 unless cold), `x` (reals) and `key` (0 to 63) are never written.

    <<p ~ q>>    p or q, at random; these nest
    name@        a name of this piece alone
    T, KIND      the element type, and its name in fill_KIND and show_KIND
    I            the index of the iteration, as the header spells it
    A[I], B[I]   the array that is written and the one that is read, as the storage spells them;
    A[I, j]      with two subscripts, in a kernel of rank 2
    SMALL        a small integer that depends on the iteration
    VALUE        an element of B, plus something small
    LOOP         starts the line of the kernel's outermost loop

So `t@ = <<VALUE ~ 1>>; A[I] = t@;` may become `t2c = s->b[i] + w[i]; s->a[i] = t2c;`.
"""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

TEXTS = ("body", "top", "declare", "before", "after", "helpers", "spelling")
INNERMOST_CHOICE = re.compile(r"<<((?:(?!<<).)*?)>>", re.DOTALL)


@dataclass(frozen=True)
class Piece:
    body: str = ""  # Of a header: the loop around BODY. Of a storage: the function around CODE.
    top: str = ""  # At file scope, or in a Fortran module.
    declare: str = ""
    before: str = ""
    after: str = ""
    helpers: str = ""  # Fortran's internal procedures.
    spelling: str = ""  # Of a header: the index. Of a storage: an element, see `spell_elements`.
    valid_on: str = ""  # Groups of inputs.
    own_stack: int = 0
    trap: bool = False  # A directive is likely to be wrong, or hard to prove.
    weight: float = 1


def resolve_choices(text: str, rng: random.Random) -> str:
    def pick(found: re.Match[str]) -> str:
        return rng.choice(str(found[1]).split(" ~ "))

    while "<<" in text:
        text, count = INNERMOST_CHOICE.subn(pick, text)
        assert count, f"an open choice in {text}"
    return text


def instantiate(piece: Piece, suffix: str, rng: random.Random) -> Piece:
    body, top, declare, before, after, helpers, spelling = (
        resolve_choices(getattr(piece, name), rng).replace("@", suffix) for name in TEXTS)
    return replace(piece, body=body, top=top, declare=declare, before=before, after=after,
                   helpers=helpers, spelling=spelling)


def choose(pieces: Sequence[Piece], trap: bool, rng: random.Random) -> Piece:
    fitting = [piece for piece in pieces if piece.trap == trap]
    return rng.choices(fitting, [piece.weight for piece in fitting])[0]


def spell_elements(text: str, spelling: str) -> str:
    """With the spelling `s.NAME[ROW][COLUMN]`, `A[i + 1, j]` becomes `s.a[i + 1][j]`."""

    def element(found: re.Match[str]) -> str:
        row, _, column = found[2].partition(", ")
        factor = f"({row})" if " " in row else row
        return (spelling.replace("NAME", found[1].lower()).replace("(ROW) *", f"{factor} *")
                .replace("ROW", row).replace("COLUMN", column))

    return re.sub(r"\b([AB])\[((?:[^][]|\[[^][]*\])*)\]", element, text)


def substitute(text: str, **words: str) -> str:
    for word, meaning in words.items():
        text = re.sub(rf"(?<![A-Za-z0-9]){word}(?![A-Za-z0-9_])", meaning.replace("\\", r"\\"),
                      text)
    return text
