include "fzn_disjunctive.mzn";

% csplab lets a task of no duration fall inside another, which the strict form forbids.
predicate fzn_disjunctive_strict(array[int] of var int: s, array[int] of var int: d) =
    fzn_disjunctive(s, d) /\
    forall(i, j in index_set(s) where i != j /\ lb(d[i]) <= 0)(
        s[i] <= s[j] \/ s[j] + d[j] <= s[i] \/ d[i] > 0
    );
