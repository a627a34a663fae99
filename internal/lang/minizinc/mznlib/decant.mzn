% The global constraints that fzn-decant takes whole.
%
% The installer hides the standard files of each fzn_ predicate defined here, the reified one included.
% MiniZinc then reifies the body, and so calls the _reif form of the decant_ predicate.
% Parameters are named as in the newest standard library, which lets a call name its arguments.

predicate decant_all_different(array [int] of var int: xs);
predicate decant_all_different_reif(array [int] of var int: xs, var bool: b);

% The cells come row by row.
predicate decant_table(array [int] of var int: xs, int: rows, array [int] of int: cells);
predicate decant_table_reif(array [int] of var int: xs, int: rows, array [int] of int: cells, var bool: b);

% There is a target for each state from 1 on, and each symbol. State 0 rejects.
predicate decant_regular(
  array [int] of var int: xs,
  set of int: symbols,
  array [int] of int: targets,
  int: start,
  set of int: accepting
);
predicate decant_regular_reif(
  array [int] of var int: xs,
  set of int: symbols,
  array [int] of int: targets,
  int: start,
  set of int: accepting,
  var bool: b
);

% A task of duration 0 overlaps nothing.
predicate decant_no_overlap(array [int] of var int: starts, array [int] of var int: durations);
predicate decant_no_overlap_reif(array [int] of var int: starts, array [int] of var int: durations, var bool: b);

predicate decant_cumulative(
  array [int] of var int: starts,
  array [int] of var int: durations,
  array [int] of var int: demands,
  var int: capacity
);
predicate decant_cumulative_reif(
  array [int] of var int: starts,
  array [int] of var int: durations,
  array [int] of var int: demands,
  var int: capacity,
  var bool: b
);

% A task that is not present has duration 0.
predicate decant_no_overlap_opt(
  array [int] of var int: starts,
  array [int] of var int: durations,
  array [int] of var bool: present
);
predicate decant_no_overlap_opt_reif(
  array [int] of var int: starts,
  array [int] of var int: durations,
  array [int] of var bool: present,
  var bool: b
);

predicate decant_cumulative_opt(
  array [int] of var int: starts,
  array [int] of var int: durations,
  array [int] of var bool: present,
  array [int] of var int: demands,
  var int: capacity
);
predicate decant_cumulative_opt_reif(
  array [int] of var int: starts,
  array [int] of var int: durations,
  array [int] of var bool: present,
  array [int] of var int: demands,
  var int: capacity,
  var bool: b
);

% No side is negative. A rectangle with a side of 0 overlaps nothing.
predicate decant_no_overlap_2d(
  array [int] of var int: xs,
  array [int] of var int: ys,
  array [int] of var int: widths,
  array [int] of var int: heights
);
predicate decant_no_overlap_2d_reif(
  array [int] of var int: xs,
  array [int] of var int: ys,
  array [int] of var int: widths,
  array [int] of var int: heights,
  var bool: b
);

% The value first, in bins, stands for the first bin.
predicate decant_bin_packing(
  array [int] of var int: bins,
  int: first,
  array [int] of int: sizes,
  array [int] of var int: capacities
);
predicate decant_bin_packing_reif(
  array [int] of var int: bins,
  int: first,
  array [int] of int: sizes,
  array [int] of var int: capacities,
  var bool: b
);

predicate decant_bin_loads(
  array [int] of var int: bins,
  int: first,
  array [int] of int: sizes,
  array [int] of var int: loads
);
predicate decant_bin_loads_reif(
  array [int] of var int: bins,
  int: first,
  array [int] of int: sizes,
  array [int] of var int: loads,
  var bool: b
);

predicate decant_all_different_except(array [int] of var int: xs, set of int: except);
predicate decant_all_different_except_reif(array [int] of var int: xs, set of int: except, var bool: b);

predicate decant_count_distinct(var int: n, array [int] of var int: xs);
predicate decant_count_distinct_reif(var int: n, array [int] of var int: xs, var bool: b);

% The value first stands for the first element.
predicate decant_circuit(array [int] of var int: next, int: first);
predicate decant_circuit_reif(array [int] of var int: next, int: first, var bool: b);

predicate decant_subcircuit(array [int] of var int: next, int: first);
predicate decant_subcircuit_reif(array [int] of var int: next, int: first, var bool: b);

% The value f_first, in f, stands for the first element of g; and the other way round.
predicate decant_inverse(array [int] of var int: f, int: f_first, array [int] of var int: g, int: g_first);
predicate decant_inverse_reif(
  array [int] of var int: f,
  int: f_first,
  array [int] of var int: g,
  int: g_first,
  var bool: b
);

predicate decant_lex_less(array [int] of var int: xs, array [int] of var int: ys);
predicate decant_lex_less_reif(array [int] of var int: xs, array [int] of var int: ys, var bool: b);

predicate decant_lex_lesseq(array [int] of var int: xs, array [int] of var int: ys);
predicate decant_lex_lesseq_reif(array [int] of var int: xs, array [int] of var int: ys, var bool: b);

predicate decant_cardinality(array [int] of var int: xs, array [int] of int: cover, array [int] of var int: counts);
predicate decant_cardinality_reif(
  array [int] of var int: xs,
  array [int] of int: cover,
  array [int] of var int: counts,
  var bool: b
);

predicate decant_cardinality_between(
  array [int] of var int: xs,
  array [int] of int: cover,
  array [int] of int: least,
  array [int] of int: most
);
predicate decant_cardinality_between_reif(
  array [int] of var int: xs,
  array [int] of int: cover,
  array [int] of int: least,
  array [int] of int: most,
  var bool: b
);

function int: decant_first(set of int: indexes) = if card(indexes) = 0 then 1 else min(indexes) endif;
function array [int] of var int: decant_ints(array [int] of var bool: xs) = [bool2int(x) | x in xs];
function bool: decant_surely_at_least(var int: x, int: least) = if has_bounds(x) then lb(x) >= least else false endif;

% The start of an absent task does not matter.
function array [int] of var int: decant_starts(array [int] of var opt int: xs) =
  [if ub(occurs(x)) > 0 then deopt(x) else 0 endif | x in xs];
function array [int] of var bool: decant_present(array [int] of var opt int: xs) = [occurs(x) | x in xs];

predicate fzn_all_different_int(array [int] of var int: xs) =
  decant_all_different(xs);

predicate fzn_alldifferent_except(array [int] of var int: xs, set of int: except) =
  decant_all_different_except(xs, except);

predicate fzn_alldifferent_except_0(array [int] of var int: vs) =
  decant_all_different_except(vs, {0});

predicate fzn_nvalue(var int: n, array [int] of var int: xs) =
  decant_count_distinct(n, xs);

predicate fzn_table_int(array [int] of var int: xs, array [int, int] of int: tuples) =
  decant_table(xs, card(index_set_1of2(tuples)), array1d(tuples));

predicate fzn_table_bool(array [int] of var bool: xs, array [int, int] of bool: tuples) =
  decant_table(decant_ints(xs), card(index_set_1of2(tuples)), [bool2int(cell) | cell in tuples]);

predicate fzn_regular(
  array [int] of var int: xs,
  int: Q,
  int: S,
  array [int, int] of int: d,
  int: q0,
  set of int: F
) =
  decant_regular(xs, 1..S, array1d(d), q0, F);

predicate fzn_regular_set(
  array [int] of var int: xs,
  int: Q,
  set of int: S,
  array [int, int] of int: d,
  int: q0,
  set of int: F
) =
  decant_regular(xs, S, array1d(d), q0, F);

% The standard fzn_regular_set.mzn defines this deprecated form too, and regular.mzn needs its body.
predicate fzn_regular(
  array [int] of var int: xs,
  int: Q,
  set of int: S,
  array [int, int] of int: d,
  int: q0,
  set of int: F
) =
  fzn_regular_set(xs, Q, S, d, q0, F);

predicate fzn_disjunctive(array [int] of var int: start, array [int] of var int: duration) =
  decant_no_overlap(start, duration);

predicate fzn_disjunctive_strict(array [int] of var int: start, array [int] of var int: duration) =
  decant_no_overlap(start, duration) /\
  forall (i, j in index_set(start) where i != j /\ lb(duration[i]) <= 0) (
    duration[i] > 0 \/ start[i] <= start[j] \/ start[j] + duration[j] <= start[i]
  );

predicate fzn_cumulative(
  array [int] of var int: start,
  array [int] of var int: duration,
  array [int] of var int: resource,
  var int: capacity
) =
  decant_cumulative(start, duration, resource, capacity);

predicate fzn_disjunctive_opt(array [int] of var opt int: start, array [int] of var int: duration) =
  decant_no_overlap_opt(decant_starts(start), duration, decant_present(start));

predicate fzn_disjunctive_strict_opt(array [int] of var opt int: start, array [int] of var int: duration) =
  forall (d in duration) (d >= 0) /\
  fzn_disjunctive_opt(start, duration) /\
  forall (i, j in index_set(start) where i != j /\ not decant_surely_at_least(duration[i], 1)) (
    absent(start[i]) \/ absent(start[j]) \/ duration[i] > 0 \/
    deopt(start[i]) <= deopt(start[j]) \/ deopt(start[j]) + duration[j] <= deopt(start[i])
  );

predicate fzn_cumulative_opt(
  array [int] of var opt int: start,
  array [int] of var int: duration,
  array [int] of var int: resource,
  var int: capacity
) =
  decant_cumulative_opt(decant_starts(start), duration, decant_present(start), resource, capacity);

% The standard library lets a side be negative, and if strict keeps a side of 0 out of other rectangles.
% Each pair with a rectangle that may have such a side gets a disjunction of its own.
predicate decant_diffn(
  array [int] of var int: x,
  array [int] of var int: y,
  array [int] of var int: dx,
  array [int] of var int: dy,
  bool: strict
) =
  let {
    set of int: all = index_set(x);
    set of int: sound = {i | i in all where decant_surely_at_least(dx[i], 0) /\ decant_surely_at_least(dy[i], 0)};
    set of int: plain = {i | i in sound where not strict \/ lb(dx[i]) > 0 /\ lb(dy[i]) > 0};
  } in
    decant_no_overlap_2d([x[i] | i in sound], [y[i] | i in sound], [dx[i] | i in sound], [dy[i] | i in sound]) /\
    forall (i in all diff plain, j in all where j in plain \/ j < i) (
      not strict /\ (dx[i] = 0 \/ dx[j] = 0 \/ dy[i] = 0 \/ dy[j] = 0) \/
      x[i] + dx[i] <= x[j] \/ x[j] + dx[j] <= x[i] \/ y[i] + dy[i] <= y[j] \/ y[j] + dy[j] <= y[i]
    );

predicate fzn_diffn(
  array [int] of var int: x,
  array [int] of var int: y,
  array [int] of var int: dx,
  array [int] of var int: dy
) =
  decant_diffn(x, y, dx, dy, true);

predicate fzn_diffn_nonstrict(
  array [int] of var int: x,
  array [int] of var int: y,
  array [int] of var int: dx,
  array [int] of var int: dy
) =
  decant_diffn(x, y, dx, dy, false);

predicate fzn_bin_packing(int: capacity, array [int] of var int: bin, array [int] of int: weight) =
  if length(bin) = 0 then
    true
  else
    decant_bin_packing(bin, lb_array(bin), weight, [capacity | b in lb_array(bin)..ub_array(bin)])
  endif;

predicate fzn_bin_packing_capa(array [int] of int: capacity, array [int] of var int: bin, array [int] of int: weight) =
  decant_bin_packing(bin, decant_first(index_set(capacity)), weight, capacity);

predicate fzn_bin_packing_load(array [int] of var int: load, array [int] of var int: bin, array [int] of int: weight) =
  decant_bin_loads(bin, decant_first(index_set(load)), weight, load);

predicate fzn_subcircuit(array [int] of var int: xs) =
  decant_subcircuit(xs, decant_first(index_set(xs)));

% As in the standard library, no node follows itself, even the only one.
predicate fzn_circuit(array [int] of var int: xs) =
  length(xs) != 1 /\ decant_circuit(xs, decant_first(index_set(xs)));

predicate fzn_inverse(array [int] of var int: f, array [int] of var int: invf) =
  decant_inverse(f, decant_first(index_set(invf)), invf, decant_first(index_set(f)));

predicate fzn_lex_less_int(array [int] of var int: xs, array [int] of var int: ys) =
  decant_lex_less(xs, ys);

predicate fzn_lex_lesseq_int(array [int] of var int: xs, array [int] of var int: ys) =
  decant_lex_lesseq(xs, ys);

predicate fzn_lex_less_bool(array [int] of var bool: xs, array [int] of var bool: ys) =
  decant_lex_less(decant_ints(xs), decant_ints(ys));

predicate fzn_lex_lesseq_bool(array [int] of var bool: xs, array [int] of var bool: ys) =
  decant_lex_lesseq(decant_ints(xs), decant_ints(ys));

% As in the standard library, the counts sum to at most the length, even if the cover repeats a value.
predicate fzn_global_cardinality(
  array [int] of var int: xs,
  array [int] of int: cover,
  array [int] of var int: count
) =
  decant_cardinality(xs, cover, count) /\
  (card(array2set(cover)) = length(cover) \/ sum(count) <= length(xs));

predicate fzn_global_cardinality_low_up(
  array [int] of var int: xs,
  array [int] of int: cover,
  array [int] of int: lower_bound,
  array [int] of int: upper_bound
) =
  decant_cardinality_between(xs, cover, lower_bound, upper_bound);
