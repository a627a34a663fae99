// Package model states what is true of a problem. Package solve asks the questions.
//
// A [Model] is a static problem: variables, constraints, and perhaps an objective.
// A [System] is a planning problem: state variables, actions and a goal.
// Both are written with [Int] and [Bool] expressions, which are immutable values.
// Global constraints such as [AllDifferent] are ordinary Booleans: they can be negated, and used as guards.
//
// # Undefined values
//
// Division truncates, as in Go. A zero divisor or a bad index makes an Int undefined, and the nearest
// enclosing Bool false: both x.Div(y).Eq(z) and x.Div(y).Ne(z) are false where y is 0.
// [If] looks only at the branch taken. An undefined objective excludes a solution,
// and an undefined effect disables an action.
//
// # Misuse
//
// Nothing here panics. An expression that could pass ±2^61, or that mixes the variables of two models,
// carries an error. The Model or System that it is added to reports the first one from its Err method,
// with the line of that call, and so does every function that solves it. Copying a Model or System by value is an error too.
//
// Expressions are walked recursively, so nesting them millions deep overflows the stack. Pass a long list
// to [And], [Or] or [Sum] in one call.
//
// # Concurrency
//
// Making an expression adds to the Model or System that its variables belong to, so do it from one goroutine
// at a time. Solving only reads: any number of goroutines may solve a problem that is no longer being built.
package model
