% MiniZinc 2.6.4 can drop a bool_clause_reif once b turns out false, and so admits wrong solutions.
% Its optimiser leaves the same constraint alone under another name.
predicate decant_clause_reif(array [int] of var bool: xs, array [int] of var bool: ys, var bool: b);
predicate bool_clause_reif(array [int] of var bool: xs, array [int] of var bool: ys, var bool: b) =
  decant_clause_reif(xs, ys, b);

predicate array_int_maximum(var int: m, array [int] of var int: xs);
predicate array_int_minimum(var int: m, array [int] of var int: xs);
predicate array_float_maximum(var float: m, array [int] of var float: xs);
predicate array_float_minimum(var float: m, array [int] of var float: xs);
