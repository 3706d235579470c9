predicate fzn_bin_packing(int: c, array[int] of var int: bin, array[int] of int: w) =
    if length(bin) = 0 then true
    else csplab_bin_packing([c | b in lb_array(bin)..ub_array(bin)], lb_array(bin), bin, w) endif;
