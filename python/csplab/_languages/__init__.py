"""Other modelling languages."""
