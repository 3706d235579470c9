predicate fzn_cumulative_opt(
    array[int] of var opt int: s, array[int] of var int: d, array[int] of var int: r, var int: b
) = csplab_cumulative_opt([deopt(t) | t in s], d, r, b, [occurs(t) | t in s]);
