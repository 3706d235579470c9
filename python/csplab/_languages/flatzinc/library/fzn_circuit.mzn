% MiniZinc has no circuit of one place, though csplab has.
predicate fzn_circuit(array[int] of var int: x) =
    forall(i in index_set(x))(x[i] in index_set(x) /\ x[i] != i) /\
    csplab_circuit(x, csplab_first(x));
