"""Read a stored lattice back with plain Cypher that shares nothing with the product's."""

from reference import Picture

from fcagraph.core.ids import attribute_hash

_WHOLE = """
MATCH (l:ConceptLattice {name: $name})
RETURN l {.*},
  COLLECT { MATCH (c:FormalConcept {latticeKey: l.key}) WHERE c.id IS NOT NULL
            RETURN c {.*, uppers: [(c)-[:SUBCONCEPT_OF]->(u) | u.id],
                      parents: [(c)<-[:TREE_CHILD]-(p) | p.id]} },
  COLLECT { MATCH (o:FormalObject {latticeKey: l.key}) WHERE o.name IS NOT NULL
            RETURN o {.*, has: [(o)-[:HAS]->(a) | a.name],
                      concepts: [(o)-[:INSTANCE_OF]->(c) | c.id]} },
  COLLECT { MATCH (a:FormalAttribute {latticeKey: l.key}) WHERE a.name IS NOT NULL
            RETURN a {.*, concepts: [(a)<-[:INTRODUCES]-(c) | c.id]} ORDER BY a.rank },
  [(l)-[:TOP]->(c) | c.id], [(l)-[:BOTTOM]->(c) | c.id]
"""


def only(values):
    assert len(values) <= 1
    return values[0] if values else None


def stored_picture(graph, name, context):
    """Also checks the stored context and counts."""
    [[lattice, concepts, objects, attributes, top, bottom]] = graph(_WHOLE, name=name)
    assert {o["name"]: sorted(o["has"]) for o in objects} == {
        name: sorted(row) for name, row in context.rows()
    }
    assert [(a["rank"], a["support"], a["hash"]) for a in attributes] == [
        (rank, len(context.extent(a["name"])), attribute_hash(a["name"]))
        for rank, a in enumerate(attributes)
    ]
    links = [(c["id"], upper) for c in concepts for upper in c["uppers"]]
    assert len(set(links)) == len(links) == lattice["links"]
    assert len(concepts) == lattice["concepts"]
    assert lattice["incidences"] == context.incidences
    assert not any(c["parents"] for c in concepts if "treeLabel" not in c)
    return Picture(
        {c["id"]: (tuple(c["intent"]), c["support"]) for c in concepts},
        set(links),
        {
            c["id"]: (only(c["parents"]), tuple(c["treeLabel"]))
            for c in concepts
            if "treeLabel" in c
        },
        {o["name"]: only(o["concepts"]) for o in objects if o["concepts"]},
        {a["name"]: only(a["concepts"]) for a in attributes if a["concepts"]},
        only(top),
        only(bottom),
        tuple(a["name"] for a in attributes),
    )


def strays(graph, delete=False):
    """How many nodes of ours belong to no lattice."""
    return graph(f"""
        WITH COLLECT {{
          MATCH (l:ConceptLattice) UNWIND [l.key, l.historyKey] AS k RETURN k
        }} AS keys
        MATCH (n:FormalConcept|FormalObject|FormalAttribute|LatticeRevision|LatticeLease|KeptItem)
        WHERE NOT coalesce(n.latticeKey, n.historyKey, '') IN keys
        {"DETACH DELETE n" * delete}
        RETURN count(n)
    """)[0][0]
