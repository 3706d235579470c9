predicate fzn_subcircuit(array[int] of var int: x) =
    forall(next in x)(next in index_set(x)) /\ csplab_subcircuit(x, csplab_first(x));
