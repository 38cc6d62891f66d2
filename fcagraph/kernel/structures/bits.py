"""Packed bit sets, worked on in blocks of 512 bits.

A set is a run of `width` words in a flat `uint64` array, named by the array and the index of its
first word. `width` is a multiple of `BLOCK`. The loops are written as LLVM vectors because most
sets are a few blocks long, which is too short for the automatic vectoriser to pay. LLVM maps
them to whatever the processor has.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from fcagraph.kernel.compiled import Words, jit, tight

BLOCK = 8

_WORD = ir.IntType(64)
_BLOCK = ir.VectorType(_WORD, BLOCK)


@tight
def width_for(bits: int) -> int:
    """Return the number of words that a set of this many bits takes, in whole blocks."""
    return max(1, (bits + 64 * BLOCK - 1) // (64 * BLOCK)) * BLOCK


@jit
def empty_sets(words: int) -> Words:
    """Return zeroed words that start on a cache line, so that no block lies across two lines."""
    room = np.zeros(words + BLOCK, np.uint64)
    skip = -np.int64(room.ctypes.data) // 8 % BLOCK
    return room[skip : skip + words]


@tight
def add_member(sets: Words, start: int, member: int) -> None:
    sets[start + (member >> 6)] |= np.uint64(1) << np.uint64(member & 63)


@tight
def bit(attribute: int) -> int:
    """Return the attribute's bit in a signature, which is a 64-bit summary of a set.

    Attributes share these bits, so a signature can only prove that a set lacks an attribute.
    """
    return 1 << (attribute & 63)


def _call(builder: Any, name: str, result: Any, argument: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [argument])


def _blocks(context: Any, builder: Any, signature: Any, arguments: Any, *positions: int) -> Any:
    """Loop over the blocks of a set, yielding a pointer for each (array, start) argument pair."""
    firsts = []
    for at in positions:
        array = context.make_array(signature.args[at])(context, builder, arguments[at])
        if context.enable_boundscheck:
            # Numba checks only the indexing that it compiles itself, so this checks both ends.
            start = arguments[at + 1]
            for word in (start, builder.sub(builder.add(start, arguments[-1]), _WORD(1))):
                cgutils.do_boundscheck(context, builder, word, array.nitems)
        firsts.append(builder.gep(array.data, [arguments[at + 1]]))
    with cgutils.for_range_slice(builder, _WORD(0), arguments[-1], _WORD(BLOCK)) as (word, _):
        yield [builder.bitcast(builder.gep(at, [word]), _BLOCK.as_pointer()) for at in firsts]


def _load(builder: Any, pointer: Any) -> Any:
    return builder.load(pointer, align=8, typ=_BLOCK)


def _weigh(typing: Any, a: Any, i: Any, b: Any, j: Any, shifts: Any, k: Any, width: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total = cgutils.alloca_once_value(builder, _BLOCK(None))
        for pointers in _blocks(context, builder, signature, arguments, 0, 2, 4):
            left, right, shift = (_load(builder, pointer) for pointer in pointers)
            counts = _call(builder, f"llvm.ctpop.v{BLOCK}i64", _BLOCK, builder.and_(left, right))
            builder.store(builder.add(builder.load(total), builder.shl(counts, shift)), total)
        return _call(builder, f"llvm.vector.reduce.add.v{BLOCK}i64", _WORD, builder.load(total))

    return types.int64(a, types.int64, b, types.int64, shifts, types.int64, types.int64), emit


def _meet(typing: Any, out: Any, k: Any, a: Any, i: Any, b: Any, j: Any, width: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        for target, left, right in _blocks(context, builder, signature, arguments, 0, 2, 4):
            builder.store(builder.and_(_load(builder, left), _load(builder, right)), target, 8)
        return context.get_dummy_value()

    return types.void(out, types.int64, a, types.int64, b, types.int64, types.int64), emit


weigh = intrinsic(_weigh)
"""`weigh(a, i, b, j, shifts, k, width)` counts the members shared by the sets `a[i:]` and `b[j:]`.

A member in word `w` counts `2 ** shifts[k + w]` times, so that one bit can stand for many rows.
"""

meet = intrinsic(_meet)
"""`meet(out, k, a, i, b, j, width)` writes the intersection of `a[i:]` and `b[j:]` to `out[k:]`."""
