"""Results that are not in these two papers, derived by the toolkit."""
