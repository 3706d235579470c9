predicate fzn_bin_packing_capa(array[int] of int: c, array[int] of var int: bin, array[int] of int: w) =
    forall(b in bin)(b in index_set(c)) /\ csplab_bin_packing(c, csplab_first(c), bin, w);
