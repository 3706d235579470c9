predicate fzn_alldifferent_except_0(array[int] of var int: vs);
