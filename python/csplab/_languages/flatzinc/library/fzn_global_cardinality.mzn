predicate fzn_global_cardinality(
    array[int] of var int: x, array[int] of int: cover, array[int] of var int: counts
) =
    forall(count in counts)(count in 0..length(x)) /\
    csplab_cardinality(x, cover, counts) /\
    % MiniZinc requires this even where the cover repeats a value.
    if card(array2set(cover)) < length(cover) then sum(counts) <= length(x) else true endif;
