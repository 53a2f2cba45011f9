"""Section 9. Open problems. The folder `beyond` takes up those that have an exact answer."""

import exactbounds as eb

section = eb.Section("Vorontsov 2009", "9", "Open problems")

section.remark(
    "Methods that select objects",
    "Find generating and prohibiting sets for support vectors, nearest neighbours and the like.",
    reason="an open problem, not a statement",
)
section.remark(
    "Nets, other methods and asymptotic forms",
    "Treat nets of several dimensions, the optimistic and randomized methods, and large $L$.",
    reason="open problems; see the results that are not in these two papers",
)
