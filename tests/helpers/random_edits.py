"""Seeded edits of every kind, with a model of what each must leave behind."""

import copy
import random

from reference import Reference, memory_picture, random_context

from fcagraph import Context


class Model:
    """A context as plain dictionaries and sets, with the states that undo must bring back."""

    def __init__(self, context, min_support):
        self.rows = {name: set(row) for name, row in context.rows()}
        self.attributes, self.pinned = set(context.attributes), None
        self.min_support, self.earlier = min_support, []

    def state(self):
        return {g: set(row) for g, row in self.rows.items()}, set(self.attributes), self.pinned

    def context(self):
        return Context({g: sorted(row) for g, row in self.rows.items()}, sorted(self.attributes))

    def reference(self):
        return Reference(self.context(), self.min_support, self.pinned)

    def learn(self, attributes):
        new = [a for a in attributes if a not in self.attributes]
        self.attributes.update(new)
        self.pinned = self.pinned if self.pinned is None else [*self.pinned, *new]

    def forget(self, attributes):
        self.attributes -= set(attributes)
        self.rows = {g: row - set(attributes) for g, row in self.rows.items()}
        self.pinned = self.pinned and [a for a in self.pinned if a in self.attributes]


def random_batch(rng, lattice, model):
    """Make some edits to both as one revision. Names that were freed may be used again."""
    before, earlier = model.state(), model.earlier
    with lattice.batch() as batch:
        for _ in range(rng.randint(0, 6)):
            model.earlier = []
            random_edit(rng, lattice, model, used=[*before[0], *sorted(before[1])])
    model.earlier = [*earlier, before] if batch.change else earlier
    return batch.change


def random_edit(rng: random.Random, lattice, model, used=()):
    """Make one edit to both, and return its change. New names may come from `used`."""
    objects, attributes = sorted(model.rows), sorted(model.attributes)
    before, taken = model.state(), {*objects, *attributes}

    def fresh(prefix):
        free = [it for it in used if it[0] == prefix and it not in taken]
        name = (
            rng.choice(free) if free and rng.random() < 0.7 else f"{prefix}{rng.getrandbits(40):x}"
        )
        taken.add(name)
        return name

    def some(names):
        share = rng.choice([0, 0.2, 0.5, 0.5, 0.8, 1])
        return [name for name in names if rng.random() < share]

    def row():
        copied = sorted(model.rows[rng.choice(objects)]) if objects else []
        new = [fresh("m")] if rng.random() < 0.15 and len(attributes) < 9 else []
        return (copied if rng.random() < 0.2 else some(attributes)) + new

    kinds = ["add"] * 3 + ["add many", "reorder", "sync"] + ["undo"] * 2 * bool(model.earlier)
    kinds += ["remove", "remove", "set", "set", "rename object"] * bool(objects)
    kinds += ["remove attribute", "remove attribute", "rename attribute"] * bool(attributes)
    kinds += ["add attribute"] * 2 * (len(attributes) < 9)
    match rng.choice(kinds):
        case "add":
            name, held = fresh("g"), row()
            change = lattice.add_object(name, held)
            model.rows[name] = set(held)
            model.learn(held)
        case "add many":
            rows = {fresh("g"): row() for _ in range(rng.randint(2, 4))}
            change = lattice.add_objects(rows)
            for name, held in rows.items():
                model.rows[name] = set(held)
                model.learn(held)
        case "remove":
            names = rng.sample(objects, min(len(objects), rng.choice([1, 1, 1, 3])))
            change = lattice.remove_object(*names)
            model.rows = {g: held for g, held in model.rows.items() if g not in names}
        case "set":
            name, add = rng.choice(objects), row()
            remove = [a for a in some(attributes) if a not in add]
            change = lattice.set(name, add, remove)
            model.rows[name] = (model.rows[name] | set(add)) - set(remove)
            model.learn(add)
        case "add attribute":
            name, owners = fresh("m"), some(objects)
            change = lattice.add_attribute(name, owners)
            model.learn([name])
            for owner in owners:
                model.rows[owner].add(name)
        case "remove attribute":
            names = rng.sample(attributes, min(len(attributes), rng.choice([1, 1, 2, 3])))
            change = lattice.remove_attribute(*names)
            model.forget(names)
        case "rename object":
            old, new = rng.choice(objects), fresh("g")
            change = lattice.rename_object(old, new)
            model.rows[new] = model.rows.pop(old)
        case "rename attribute":
            old, new = rng.choice(attributes), fresh("m")
            change = lattice.rename_attribute(old, new)
            model.rows = {g: {new if a == old else a for a in r} for g, r in model.rows.items()}
            model.attributes = model.attributes - {old} | {new}
            model.pinned = model.pinned and [new if a == old else a for a in model.pinned]
        case "reorder":
            order = rng.sample(attributes, len(attributes)) if rng.random() < 0.6 else None
            change = lattice.reorder(order)
            model.pinned = order
        case "sync":
            source = random_context(rng.random())
            change = lattice.sync(source, yes=True)
            model.forget(model.attributes - set(source.attributes))
            model.learn(source.attributes)
            model.rows = {name: set(held) for name, held in source.rows()}
        case "undo":
            change = lattice.undo()
            model.rows, model.attributes, model.pinned = model.earlier.pop()
            return change
    assert bool(change) == (model.state() != before)
    if change:
        model.earlier.append(before)
    return change


def check_change(change, before, after):
    """The reported change must be exactly what tells the two pictures apart."""
    new_id = {m.old.id: m.new.id for m in change.modified}
    concepts = dict(before.concepts)
    for concept in [*change.removed, *(m.old for m in change.modified)]:
        assert concepts.pop(concept.id) == (concept.intent, concept.support)
    for concept in [*change.created, *(m.new for m in change.modified)]:
        assert concept.id not in concepts
        concepts[concept.id] = concept.intent, concept.support
    assert concepts == after.concepts
    assert all(m.old != m.new for m in change.modified)
    if not change.difference.reuses_names:
        assert not {c.id for c in change.created} & before.concepts.keys()

    new_id |= {concept.id: f"gone {concept.id}" for concept in change.removed}
    links = {(new_id.get(a, a), new_id.get(b, b)): (a, b) for a, b in before.links}
    removed = sorted((link.lower, link.upper) for link in change.links_removed)
    assert removed == sorted(links[link] for link in links.keys() - after.links)
    added = sorted((link.lower, link.upper) for link in change.links_added)
    assert added == sorted(after.links - links.keys())

    moves = set()
    for old in before.concepts.keys() - {concept.id for concept in change.removed}:
        new = new_id.get(old, old)
        was, now = before.tree.get(old, (None,))[0], after.tree.get(new, (None,))[0]
        if new_id.get(was, was) != now or (old in before.tree) != (new in after.tree):
            moves.add((new, was, now))
    assert {(move.id, move.old_parent, move.new_parent) for move in change.moved} == moves


def random_history(rng, lattices, model, steps, picture):
    """Mix edits, batches and reverts. Then every revision must still be what it was."""
    states = {1: (model.state(), model.reference().picture())}
    for step in range(steps):
        lattice, revision = rng.choice(lattices), max(states)
        if rng.random() < 0.15:
            change = lattice.revert(target := rng.choice(list(states)))
            model.earlier += [model.state()] * bool(change)
            model.rows, model.attributes, model.pinned = copy.deepcopy(states[target][0])
        else:
            change = rng.choice([random_batch, random_batch, random_edit])(rng, lattice, model)
        after = model.reference().picture()
        assert change.revision == revision + bool(change)
        assert picture(lattice, model) == after, (step, change)
        check_change(change, states[revision][1], after)
        states[change.revision] = model.state(), after
    for revision, (_, then) in states.items():
        past = lattices[0].at(revision)
        assert (past.revision, memory_picture(past)) == (revision, then)
        other = rng.choice(list(states))
        check_change(past.diff(lattices[-1].at(other)), then, states[other][1])
