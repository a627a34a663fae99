package cdcl

import (
	"context"
	"slices"
	"time"

	"github.com/decant/decant/internal/work"
)

// A Portfolio runs differently configured solvers side by side on the same clauses, and they share
// the best of what they learn. It is used like a Solver. With one member it is deterministic.
type Portfolio struct {
	members []*Solver
	winner  *Solver
}

const (
	maxMembers = 64
	// headStart lets the first member answer easy calls before the others wake.
	headStart = 2 * time.Millisecond
)

// NewPortfolio returns a portfolio of so many solvers, which split the memory budget.
// A proof is the work of one solver, so with opts.Proof there is only one.
func NewPortfolio(threads int, opts Options) *Portfolio {
	return newPortfolio(threads, opts, defaultTuning)
}

func newPortfolio(threads int, opts Options, base tuning) *Portfolio {
	threads = min(max(threads, 1), maxMembers)
	if opts.Proof != nil {
		threads = 1
	}
	if opts.MaxMemory > 0 {
		opts.MaxMemory = max(1, opts.MaxMemory/int64(threads))
	}
	p := &Portfolio{}
	for i := range threads {
		member := opts
		if i > 1 {
			member.Seed += uint64(i) << 32
		}
		p.members = append(p.members, newTuned(member, base.variant(i)))
	}
	for _, s := range p.members {
		for _, peer := range p.members {
			if peer != s {
				s.peers = append(s.peers, &peer.inbox)
			}
		}
	}
	p.winner = p.members[0]
	return p
}

// Add is [Solver.Add].
func (p *Portfolio) Add(clause []int32) {
	for _, s := range p.members {
		s.Add(clause)
	}
}

// Reserve is [Solver.Reserve].
func (p *Portfolio) Reserve(ctx context.Context) {
	for _, s := range p.members {
		s.Reserve(ctx)
	}
}

// Hint is [Solver.Hint].
func (p *Portfolio) Hint(l int32) {
	for _, s := range p.members {
		s.Hint(l)
	}
}

// SetGuide is [Solver.SetGuide] for the first member.
func (p *Portfolio) SetGuide(g Guide) { p.members[0].SetGuide(g) }

// Hosts returns the members, for each to be given a theory of its own.
func (p *Portfolio) Hosts() []Host {
	hosts := make([]Host, len(p.members))
	for i, s := range p.members {
		hosts[i] = Host{s}
	}
	return hosts
}

// Winner returns the index of the member that gave the last answer.
func (p *Portfolio) Winner() int { return slices.Index(p.members, p.winner) }

// Solve is [Solver.Solve]. It returns once all members have stopped.
func (p *Portfolio) Solve(ctx context.Context, assumptions []int32) (Status, error) {
	if len(p.members) == 1 {
		return p.winner.Solve(ctx, assumptions)
	}
	statuses, errs := make([]Status, len(p.members)), make([]error, len(p.members))
	tasks := make([]work.Task, len(p.members))
	for i, s := range p.members {
		tasks[i] = work.Task{Delay: headStart, Run: func(ctx context.Context) bool {
			statuses[i], errs[i] = s.Solve(ctx, assumptions)
			return errs[i] == nil
		}}
	}
	work.Race(ctx, tasks...)
	for i, status := range statuses {
		if status != Unknown {
			p.winner = p.members[i]
			return status, nil
		}
	}
	if err := ctx.Err(); err != nil {
		return Unknown, err
	}
	return Unknown, errs[0]
}

// Value is [Solver.Value].
func (p *Portfolio) Value(l int32) bool { return p.winner.Value(l) }

// Core is [Solver.Core].
func (p *Portfolio) Core() []int32 { return p.winner.Core() }

// Stats are those of the first member, with the search of all members counted in.
func (p *Portfolio) Stats() Stats {
	total := p.members[0].Stats()
	for _, s := range p.members[1:] {
		total.Conflicts += s.stats.Conflicts
		total.Decisions += s.stats.Decisions
		total.Propagations += s.stats.Propagations
		total.Restarts += s.stats.Restarts
		total.Imported += s.stats.Imported
	}
	return total
}
