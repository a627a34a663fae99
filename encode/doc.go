// Package encode writes a model as a formula that other solvers read: clauses in DIMACS, or SMT-LIB 2.
//
// Solving needs none of this; packages solve and backends encode as they go.
package encode
