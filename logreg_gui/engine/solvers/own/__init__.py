"""The user's own solver: a generator of weights, given as source text or as a function."""
