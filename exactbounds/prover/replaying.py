"""`replay`: the kernel's check of a saved certificate, under a time limit that always holds."""

import json
from collections.abc import Iterator

from exactbounds.errors import UnfinishedError
from exactbounds.prover.kernel import replaying as kernel
from exactbounds.prover.time_limit import checked_seconds, last_within


def replay(certificate: object, seconds: float | None = kernel.REPLAY_SECONDS) -> kernel.Theorem:
    """Check a certificate, and return the claim and the domain that it proves.

    Raises `CertificateError` if it proves nothing, and `UnfinishedError` after `seconds`. As in
    `prove`, the work runs in a worker process, unless `seconds` is None.

    >>> from exactbounds import prove
    >>> replay(prove("C(n, r) == C(n, n - r)", "n >= 0").certificate)
    Theorem(claim=C(n, r) == C(n, n - r), given=(n >= 0,), rationals=frozenset())
    """
    limit = checked_seconds(seconds)
    try:
        text = json.dumps(certificate)
    except (TypeError, ValueError, RecursionError) as error:
        raise kernel.CertificateError(f"a certificate must be plain JSON data: {error}") from None
    theorem = last_within(None if seconds is None else limit, _replayed, text, limit)
    if theorem is None:
        raise UnfinishedError("the certificate could not be replayed in the time and memory given")
    return theorem


def _replayed(text: str, seconds: float) -> Iterator[kernel.Theorem]:
    yield kernel.replay(json.loads(text), seconds)
