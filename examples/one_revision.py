"""Read one revision of a lattice with nothing but the Neo4j driver.

python examples/one_revision.py NAME    # with NEO4J_URI, NEO4J_USERNAME and NEO4J_PASSWORD set
"""

import os
import sys

import neo4j

VERSION = "MATCH (l:ConceptLattice {name: $name}) RETURN l.key, l.revision"
SIZE = """
MATCH (l:ConceptLattice {name: $name})
MATCH (c:FormalConcept {latticeKey: l.key}) WHERE c.support >= 0
RETURN l.revision AS revision, l.concepts AS expected, count(c) AS concepts
"""


def read_one_revision(driver, name, query, **parameters):
    with driver.session(database=os.environ.get("NEO4J_DATABASE")) as session:

        def read(text):
            return session.execute_read(lambda tx: tx.run(text, parameters, name=name).data())

        for _ in range(1000):
            before, rows, after = read(VERSION), read(query), read(VERSION)
            if before == after:
                return rows
    raise TimeoutError(f"{name} kept changing.")


if __name__ == "__main__":
    auth = os.environ["NEO4J_USERNAME"], os.environ["NEO4J_PASSWORD"]
    with neo4j.GraphDatabase.driver(os.environ["NEO4J_URI"], auth=auth) as driver:
        print(read_one_revision(driver, sys.argv[1], SIZE))
