"""A lattice as it is built: its definition, its concepts as arrays, its tree and attenuation."""
