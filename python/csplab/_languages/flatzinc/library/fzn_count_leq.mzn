include "fzn_count_eq.mzn";

% Not by count(), since MiniZinc would rewrite that to this predicate again.
predicate fzn_count_leq(array[int] of var int: x, var int: y, var int: c) =
    let { var 0..length(x): n :: is_defined_var } in
    fzn_count_eq(x, y, n) :: defines_var(n) /\ c <= n;
