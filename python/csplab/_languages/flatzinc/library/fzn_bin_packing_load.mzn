% Capacities that add up to just the items' weight must each be filled.
predicate fzn_bin_packing_load(
    array[int] of var int: load, array[int] of var int: bin, array[int] of int: w
) =
    forall(b in bin)(b in index_set(load)) /\ forall(l in load)(l in 0..sum(w)) /\
    sum(load) = sum(w) /\ csplab_bin_packing(load, csplab_first(load), bin, w);
