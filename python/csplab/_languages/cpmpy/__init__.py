"""CPMpy's models, as csplab's problems. Only `csplab.cpmpy` imports this."""
