"""Statements of papers: reading them, running them and reporting on them."""
