"""Refereeing time against the length of a paper: `python -m tests.benchmarks.papers`."""

import tempfile
from pathlib import Path
from time import perf_counter

from exactbounds.referee.papers import read_paper
from exactbounds.referee.running import decide_all

LEMMA = r"""
\begin{lemma} Let $0 \le m \le L$ and $1 \le \ell < L$. Then
\begin{equation}\label{eq:NUMBER}
  \sum_{s=0}^{m} C_m^s C_{L'-m}^{\ell-s} = C_{L'}^{\ell},
\end{equation}
where $L' = L + NUMBER$.
\end{lemma}
This counts the samples by the number $s$ of errors that they hold.
"""


def main():
    with tempfile.TemporaryDirectory() as folder:
        for count in (50, 500):
            path = Path(folder, f"{count}.tex")
            path.write_text("".join(LEMMA.replace("NUMBER", str(n)) for n in range(count)))
            start = perf_counter()
            statements = read_paper(path)
            read = perf_counter()
            proved = sum(result.status == "proved" for result in decide_all(statements))
            print(
                f"{count} formulas: read in {read - start:.2f} s, "
                f"{proved} proved in {perf_counter() - read:.1f} s"
            )


if __name__ == "__main__":
    main()
