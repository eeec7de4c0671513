"""Draws pieces of a language and joins them into a kernel."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pieces import Piece, choose, instantiate, resolve_choices, spell_elements, substitute

TRAP_SHARE = 1 / 3
FRAME_BYTES = 32 << 10  # What a serial kernel may need without big arrays.


@dataclass(frozen=True)
class Grammar:
    types: dict[str, str]  # By KIND.
    headers: Sequence[Piece]
    storages: dict[int, Sequence[Piece]]  # By rank.
    mains: dict[int, Sequence[Piece]]
    sides: Sequence[Piece]
    wholes: Sequence[Piece]  # Kernels that are not made of parts.
    small: str
    values: dict[int, str]
    frame: Callable[[Piece, Piece], str]  # From the storage, and all pieces joined.


@dataclass(frozen=True)
class Kernel:
    text: str
    kind: str
    valid_on: set[str]
    own_stack: int


def draw_pieces(grammar: Grammar, rank: int, rng: random.Random) -> list[Piece]:
    """A storage, a header and statements. At most one of them is a trap."""
    places = ["header"] * 3 + ["main"] * 4 + ["side"] * 4 + ["whole"] * 3 + ["storage"]
    trap = rng.choice(places) if rng.random() < TRAP_SHARE else None
    if trap == "whole" or (trap is None and rng.random() < 0.1):
        return [choose(grammar.wholes, trap == "whole", rng), Piece("BODY")]
    statements = [choose(grammar.mains[rank], trap == "main", rng)]
    statements += [choose(grammar.sides, False, rng) for _ in range(rng.choice([0, 0, 1, 1, 2]))]
    if trap == "side":
        statements.append(choose(grammar.sides, True, rng))
    rng.shuffle(statements)
    storage = choose(grammar.storages[rank], trap == "storage", rng)
    header = choose(grammar.headers, trap == "header", rng)
    if header.body.startswith("LOOP while") and any("continue;" in one.body for one in statements):
        return draw_pieces(grammar, rank, rng)  # It would skip the step, and never end.
    return [storage, header, *statements]


def join(pieces: list[Piece]) -> Piece:
    def lines(texts: list[str]) -> str:
        return "\n".join(text for text in texts if text)

    header, statements = pieces[1], pieces[2:]
    return Piece(body=header.body.replace("BODY", lines([piece.body for piece in statements])),
                 top=lines([piece.top for piece in pieces]),
                 declare=lines([piece.declare for piece in pieces]),
                 before=lines([piece.before for piece in pieces]),
                 after=lines([piece.after for piece in reversed(pieces)]),
                 helpers=lines([piece.helpers for piece in pieces]))


def random_kernel(grammar: Grammar, number: int, rng: random.Random) -> Kernel:
    rank = rng.choice([1, 1, 2])
    kind = rng.choice(["double", "double", "int", "int", "long", "float"])
    pieces = [instantiate(piece, f"{number}{letter}", rng)
              for letter, piece in zip("abcdefgh", draw_pieces(grammar, rank, rng))]
    storage, header = pieces[:2]
    text = grammar.frame(storage, join(pieces))
    for word, choices in ("VALUE", grammar.values[rank]), ("SMALL", grammar.small):
        text = re.sub(word, lambda _: resolve_choices(choices, rng), text)
    text = spell_elements(substitute(text, I=header.spelling), storage.spelling)
    text = substitute(text, T=grammar.types[kind], KIND=kind).replace("NUMBER", str(number))
    valid_on = {group for piece in pieces for group in piece.valid_on.split()}
    if re.search("unsigned|size_t", header.body.partition("BODY")[0]):
        valid_on.discard("backward")  # An unsigned index times a negative stride wraps around.
    return Kernel(text, kind, valid_on, FRAME_BYTES + sum(piece.own_stack for piece in pieces))
