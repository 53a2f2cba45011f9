"""A certificate as a proof that people can read. Nothing here is trusted."""
