predicate fzn_disjunctive_opt(array[int] of var opt int: s, array[int] of var int: d) =
    csplab_no_overlap_opt([deopt(t) | t in s], d, [occurs(t) | t in s]);
