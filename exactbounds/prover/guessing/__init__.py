"""Closed forms and recurrences guessed from exact values. A guess counts only once it is proved."""
