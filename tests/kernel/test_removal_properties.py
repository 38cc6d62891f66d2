"""Attenuation of random contexts, against fresh builds."""

import pytest
from reference import Reference, memory_picture, random_context

from fcagraph import Context, Lattice


@pytest.mark.parametrize("min_support", [0, 1, 3])
def test_every_step_equals_a_fresh_build(min_support):
    rules = set()
    for seed in range(80):
        context = random_context(seed)
        lattice = Lattice.build(
            context, min_support, order=context.attributes if seed % 2 else None
        )
        process, before = lattice.attenuate(leaf_decay=0.5, branch_decay=0.7), Reference.of(lattice)
        for step in process:
            values = before.coupling(0.5, 0.7)
            assert step.couplings == pytest.approx(values, rel=1e-12)
            tied = [a for a in before.order if values[a] <= min(values.values()) * (1 + 1e-9)]
            assert step.deleted == tied[-1]
            branches = set(before.parents.values()) - {None}
            on_branch = any(step.deleted in before.label(node) for node in branches)
            assert step.rule == ("branch" if on_branch else "leaf")
            rules.add(step.rule)

            rows = {name: row - {step.deleted} for name, row in before.rows.items()}
            order = [a for a in before.order if a != step.deleted]
            before = Reference(Context(rows, order), min_support, order if seed % 2 else None)
            picture = before.picture()
            assert memory_picture(process.lattice()) == picture
            sizes = len(picture.concepts), len(picture.links), len(picture.tree)
            assert (step.concepts, step.links, step.nodes) == sizes
        assert len(process.steps) == len(context.attributes)
    assert rules == {"leaf", "branch"}
