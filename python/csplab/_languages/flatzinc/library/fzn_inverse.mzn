predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
    forall(j in f)(j in index_set(invf)) /\ forall(i in invf)(i in index_set(f)) /\
    csplab_inverse(f, csplab_first(f), invf, csplab_first(invf));
