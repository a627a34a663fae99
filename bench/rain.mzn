% Trapping Rain Water II, as decant states it, for comparison with MiniZinc's solvers.
int: n;
array[1..n, 1..n] of int: ground;
int: peak = max(ground);
array[1..n, 1..n] of var 0..peak: level;

constraint forall(r, c in 1..n)(
  if r = 1 \/ c = 1 \/ r = n \/ c = n then level[r, c] = ground[r, c]
  else level[r, c] >= ground[r, c] /\
       level[r, c] <= max(ground[r, c], min([level[r-1, c], level[r+1, c], level[r, c-1], level[r, c+1]]))
  endif);

% The first solution in this order is the best, so asking for no proof of that favours the peer.
solve :: int_search(array1d(level), input_order, indomain_max) satisfy;
output ["\(sum(level) - sum(ground))\n"];
