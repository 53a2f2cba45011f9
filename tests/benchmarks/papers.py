"""Reading and refereeing papers, at two sizes side by side: `python -m tests.benchmarks.papers`.

Time that grows with the length of a paper, and no faster, gives ratios near 10.
"""

import tempfile
from pathlib import Path
from time import perf_counter

import exactbounds as eb
from exactbounds.referee.papers import read_paper
from exactbounds.referee.running import decide_all

SIZES = (50, 500)
LEMMA = r"""
\begin{lemma} Let $0 \le m \le L$ and $1 \le \ell < L$. Then
\begin{equation}\label{eq:NUMBER}
  \sum_{s=0}^{m} C_m^s C_{L'-m}^{\ell-s} = C_{L'}^{\ell},
\end{equation}
where $L' = L + NUMBER$.
\end{lemma}
This counts the samples by the number $s$ of errors that they hold.
"""
STEP = r"Suppose $n \ge NUMBER$. If $r > 0$, then \[ C_n^r = C_n^{n-r}. \] "
ROW = r"C_n^1 &= n, & n &\ge NUMBER \\"


def repeated(text, count, environment=""):
    body = "".join(text.replace("NUMBER", str(n)) for n in range(count))
    return rf"\begin{{{environment}}}{body}\end{{{environment}}}" if environment else body


def read(text):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "paper.tex")).write_text(text)
        return read_paper(path)


def refereed(text):
    assert all(result.status == "proved" for result in decide_all(read(text)))


JOBS = {
    "parse_latex, terms": lambda n: eb.parse_latex(repeated("+ C_n^{NUMBER}", n)),
    "parse_latex, rows": lambda n: eb.parse_latex(repeated(r"C_n^1 n \\", n, "multline")),
    "read lemmas": lambda n: read(repeated(LEMMA, n)),
    "read one long proof": lambda n: read(repeated(STEP, n, "proof")),
    "read one long align": lambda n: read(repeated(ROW, n, "align")),
    "referee lemmas": lambda n: refereed(repeated(LEMMA, n)),
}


def seconds(job, size):
    start = perf_counter()
    job(size)
    return perf_counter() - start


def main():
    print(f"{'':22}{SIZES[0]:>8}{SIZES[1]:>10}   ratio")
    for name, job in JOBS.items():
        job(1)
        small, large = (seconds(job, size) for size in SIZES)
        print(f"{name:22}{small:8.3f} s{large:8.3f} s{large / small:6.1f}")


if __name__ == "__main__":
    main()
