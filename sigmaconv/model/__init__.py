"""The immutable values that every other part speaks."""
