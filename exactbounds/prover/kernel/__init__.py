"""The trusted part of the prover. It replays certificates and never searches.

`docs/kernel.md` gives each rule, why it is sound, and the certificate format.
"""
