"""How large a lattice may be. Lattices grow exponentially, so some limit must stop a build."""

MAX_CONCEPTS = 5_000_000


def max_entries(max_concepts: int) -> int:
    """The memory bound, for wide contexts: links, or attributes summed over all intents."""
    # The kernel numbers them in 32 bits.
    return min(100 * max(max_concepts, MAX_CONCEPTS), 2_000_000_000)
