"""The inputs of a kernel. The fields of `Input` are those that harness/driver.cpp reads."""

from dataclasses import astuple, dataclass
from enum import IntEnum

EXTENT = 600  # Elements of an array: 50 rows of 12, for at most 40 iterations and a margin.
INT_MAX = 2**31 - 1


class Aim(IntEnum):
    NOWHERE = 0
    COUNT_AT_BOUND = 1
    COUNT_AT_OFFSET = 2
    FACTOR_INTO_ARRAY = 3


class Data(IntEnum):
    BENIGN = 0
    REPEATED_KEYS = 1
    COLD_VALUES = 2
    WITH_NANS = 3


@dataclass(frozen=True)
class Input:
    n: int = 40
    m: int = 8
    stride: int = 10
    lo: int = 2
    hi: int = 38
    step: int = 2  # Also the place of the first NaN.
    flag: int = 0
    shift: int = 2 * EXTENT  # b is a + shift.
    extent: int = EXTENT
    aim: Aim = Aim.NOWHERE
    data: Data = Data.BENIGN
    null: bool = False
    threads: int = 4

    def text(self) -> str:
        return " ".join(str(int(field)) for field in astuple(self))


# Every kernel is valid on these.
COMMON = {
    "profiled": Input(),
    "empty": Input(n=0, lo=5, hi=4),
    "one-iteration": Input(n=1, m=1, lo=7, hi=8),
    "few-iterations": Input(n=5, m=3, lo=0, hi=5, step=1, threads=8),
    "odd-count": Input(n=37, m=9, lo=1, hi=33, step=3, threads=3),
    "empty-rows": Input(m=0),
    "short-stride": Input(stride=7),
    "zero-stride": Input(stride=0),
    "repeated-keys": Input(data=Data.REPEATED_KEYS),
    "cold-values": Input(data=Data.COLD_VALUES, threads=7),
    "cold-flag": Input(flag=1, threads=2),
}

# The pieces of a kernel name the groups that it is valid on too.
GROUPS = {
    "overlap": {
        "identical": Input(shift=0),
        "one-ahead": Input(shift=1),
        "one-behind": Input(shift=-1),
        "row-ahead": Input(shift=10),
        "ends-touch": Input(shift=39),
        "starts-touch": Input(shift=-39),
        "last-rows-touch": Input(shift=397),
        "factor-in-array": Input(aim=Aim.FACTOR_INTO_ARRAY),
    },
    "backward": {"negative-stride": Input(stride=-10), "short-negative-stride": Input(stride=-7)},
    "null": {"null-and-empty": Input(n=0, lo=5, hi=4, null=True)},
    "negative": {"negative-count": Input(n=-3, m=-2, lo=9, hi=-9)},
    "sentinel": {"sentinel-bounds": Input(lo=INT_MAX, hi=-INT_MAX - 1)},
    "aimed": {
        "count-is-bound": Input(aim=Aim.COUNT_AT_BOUND),
        "count-is-offset": Input(aim=Aim.COUNT_AT_OFFSET),
    },
    "nan": {
        "nan-inside": Input(data=Data.WITH_NANS, step=7),
        "nan-at-ends": Input(data=Data.WITH_NANS, step=9),
        "nan-at-start": Input(data=Data.WITH_NANS, step=2, n=33),
    },
    "huge": {"huge-rows": Input(n=4, m=40000, stride=0, shift=2 * 41000, extent=41000)},
}


def inputs_for(groups: set[str]) -> dict[str, Input]:
    return COMMON | {name: values for group in sorted(groups) for name,
                     values in GROUPS[group].items()}
