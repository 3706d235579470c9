"""The global constraints, and the functions of several expressions.

Each only declares. It gives a kind that the core has registered, with its items and its constant
arguments, or else it says the same in other expressions.
"""
