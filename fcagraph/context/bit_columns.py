"""A context's columns as Python integers, for intersecting a few of them at a time."""

from collections.abc import Iterable
from functools import reduce
from operator import and_

import numpy as np

from fcagraph.context.cross_table import CrossTable


class BitColumns(dict[str, int]):
    """Bit g of an attribute's integer is set if object g has it. Each is made when first needed."""

    def __init__(self, context: CrossTable) -> None:
        self._context = context
        self._holders = context.cross_objects[np.argsort(context.crosses, kind="stable")]
        self._offsets = np.append(0, np.cumsum(context.supports))
        self.everyone = (1 << len(context.objects)) - 1

    def __missing__(self, name: str) -> int:
        number = self._context.attribute_numbers[name]
        flags = np.zeros(len(self._context.objects), np.bool_)
        flags[self._holders[self._offsets[number] : self._offsets[number + 1]]] = True
        self[name] = bits = int.from_bytes(np.packbits(flags, bitorder="little"), "little")
        return bits

    def extent(self, attributes: Iterable[str]) -> int:
        return reduce(and_, map(self.__getitem__, attributes), self.everyone)

    def objects(self, bits: int) -> list[str]:
        packed = np.frombuffer(bits.to_bytes(-(-bits.bit_length() // 8), "little"), np.uint8)
        numbers = np.flatnonzero(np.unpackbits(packed, bitorder="little"))
        return [self._context.objects[number] for number in numbers.tolist()]
