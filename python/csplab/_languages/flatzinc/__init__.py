"""FlatZinc, the language that MiniZinc compiles a model to for a solver."""
