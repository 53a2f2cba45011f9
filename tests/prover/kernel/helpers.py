"""Short ways to write goals and certificates by hand."""

from exactbounds.claims.text import parse
from exactbounds.claims.tree import RATIONAL_SYMBOLS, free_symbols
from exactbounds.prover.kernel.domain import Domain
from exactbounds.prover.kernel.encoding import encoded
from exactbounds.prover.kernel.pieces import PieceReader, Scope
from exactbounds.prover.kernel.replaying import FORMAT, VERSION
from exactbounds.prover.kernel.terms import index
from exactbounds.prover.search import find_proof


def poly(text):
    """A polynomial from claim text, in which i and j are the first two indices."""
    node = parse(text)
    reader = PieceReader(Domain(free_symbols(node), RATIONAL_SYMBOLS))
    (piece,) = reader.values(node, Scope({"i": index(0), "j": index(1)}))
    return piece.top


def data(text):
    return encoded(poly(text))


def certificate(claim, given, *steps, lemmas=()):
    return {
        "format": FORMAT,
        "version": VERSION,
        "claim": claim,
        "given": list(given),
        "rationals": sorted(RATIONAL_SYMBOLS),
        "lemmas": list(lemmas),
        "proofs": [list(steps)],
    }


def attempt(claim, given=(), seconds=600):
    return find_proof(parse(claim), [parse(text) for text in given], RATIONAL_SYMBOLS, seconds)
