// Package solve asks questions of the problems that package model states.
//
// Of a static model: [Satisfy], [Optimize], [All], [Improving], [Lexicographic] and [Explain].
// A [Session] asks many questions about one model, under assumptions.
// Of a planning system: [Shortest], [Cheapest], [Any], [Within], [Exactly] and [Prove].
//
// Every solution is evaluated, and every plan replayed, before it is returned.
//
// # Giving up
//
// When the context ends or the memory budget runs out, a question returns what it has, with no error:
// the status is [Unknown], or [Solved] if there is an answer that was not proved best, and Reason names the budget.
// An error means a misused model, a backend that failed, or an answer that failed its check.
// The iterators have no status to give, so when they give up they end with an error, which wraps the context's
// or [ErrMemory]. An iteration that ends without one was complete.
package solve
