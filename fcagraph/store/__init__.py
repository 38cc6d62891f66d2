"""Lattices in Neo4j."""
