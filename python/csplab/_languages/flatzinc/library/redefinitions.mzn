% csplab has no set variables, so MiniZinc turns each into Booleans.
include "nosets.mzn";

% What csplab reads besides the builtins. A matrix comes row by row, and `first` is the index of
% an array's first item. A negative duration, demand, size or capacity makes a constraint false.
predicate csplab_table_int(array[int] of var int: x, array[int] of int: rows);
predicate csplab_table_int_reif(array[int] of var int: x, array[int] of int: rows, var bool: b);
predicate csplab_table_bool(array[int] of var bool: x, array[int] of bool: rows);
predicate csplab_regular(
    array[int] of var int: x, set of int: symbols, array[int] of int: next, int: start, set of int: ends);
predicate csplab_circuit(array[int] of var int: x, int: first);
predicate csplab_subcircuit(array[int] of var int: x, int: first);
predicate csplab_inverse(array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first);
predicate csplab_cardinality(array[int] of var int: x, array[int] of int: cover, array[int] of var int: counts);
predicate csplab_cardinality_between(
    array[int] of var int: x, array[int] of int: cover, array[int] of int: least, array[int] of int: most);
predicate csplab_bin_packing(
    array[int] of var int: capacities, int: first, array[int] of var int: bins, array[int] of int: sizes);
predicate csplab_no_overlap_opt(array[int] of var int: s, array[int] of var int: d, array[int] of var bool: present);
predicate csplab_cumulative_opt(
    array[int] of var int: s, array[int] of var int: d, array[int] of var int: r, var int: b,
    array[int] of var bool: present);
predicate csplab_no_overlap_2d(
    array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx, array[int] of var int: dy);

function int: csplab_first(array[int] of var int: x) =
    if length(x) = 0 then 1 else min(index_set(x)) endif;
