predicate fzn_nvalue(var int: n, array[int] of var int: x);
