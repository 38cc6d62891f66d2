"""Time one peer's Duquenne-Guigues basis, for implications.py. It needs no fcagraph.

Reads each object's attributes as JSON, and prints the seconds and the number of implications.
"""

import json
import sys
import time

peer, rows = sys.argv[1], json.load(sys.stdin)
if peer == "odis-python":
    from odis import FormalContext

    work = FormalContext.from_dict(rows).canonical_basis_optimised
else:
    from caspailleur import mine_implications

    def work():
        return mine_implications(
            rows, "Duquenne-Guigues", to_compute=["premise", "conclusion_full"], min_support=0
        )


times = []
while len(times) < 5 and sum(times) < 1:
    start = time.perf_counter()
    size = len(work())
    times.append(time.perf_counter() - start)
print(json.dumps([min(times), size]))
