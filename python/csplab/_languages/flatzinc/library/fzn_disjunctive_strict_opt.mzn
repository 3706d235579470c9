include "fzn_disjunctive_opt.mzn";

% csplab lets a task of no duration fall inside another, which the strict form forbids.
predicate fzn_disjunctive_strict_opt(array[int] of var opt int: s, array[int] of var int: d) =
    fzn_disjunctive_opt(s, d) /\
    forall(i, j in index_set(s) where i != j /\ lb(d[i]) <= 0)(
        absent(s[i]) \/ absent(s[j]) \/ d[i] > 0 \/
        deopt(s[i]) <= deopt(s[j]) \/ deopt(s[j]) + d[j] <= deopt(s[i])
    );
