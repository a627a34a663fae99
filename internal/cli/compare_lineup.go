package cli

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/decant/decant/internal/game"
	"github.com/decant/decant/internal/game/pack"
)

// A lineup is the levels to compare. They are read as their turn comes.
type lineup struct {
	packs  []game.Pack
	shard  pack.Shard
	all    int    // in the packs
	size   int    // of the shard
	widest string // of the names
	costs  bool   // the first valid level's result will tell a cost
}

func (l *lineup) count(name string) {
	if l.size++; nameWidth(name) > nameWidth(l.widest) {
		l.widest = name
	}
}

// levels yields the levels of a shard, with their numbers, until ctx ends.
func (l *lineup) levels(ctx context.Context, shard pack.Shard) iter.Seq2[int, game.Level] {
	return func(yield func(int, game.Level) bool) {
		number := 0
		for _, pack := range l.packs {
			for entry, err := range pack(ctx) {
				number++
				if err != nil || shard.Has(number) && !yield(number, entry.Level()) {
					return
				}
			}
		}
	}
}

// lineUp finds every level that the arguments name. Faulty levels are kept, unless there are no others.
func (a *app) lineUp(ctx context.Context, f *compareFlags, args []string, l *lineup) error {
	claims, err := f.input.claims(a, args)
	if err != nil {
		return err
	}
	for _, c := range claims {
		if err := l.add(ctx, c, f.input.level); err != nil && f.csv && strings.HasSuffix(strings.Join(c.Args, ""), ".csv") {
			return fmt.Errorf("%w\n--csv takes no file name: it prints on standard output", err)
		} else if err != nil {
			return err
		}
	}
	var first error
	for _, level := range l.levels(ctx, pack.Shard{Number: 1, Count: 1}) {
		if f.fault(level) == nil {
			l.costs = level.Puzzle.Describe().Costs || f.run.aim == game.LeastCost
			return nil
		}
		first = cmp.Or(first, f.fault(level))
	}
	return cmp.Or(ctx.Err(), first)
}

func (l *lineup) add(ctx context.Context, c claim, only string) error {
	pack, err := c.kind.Open(ctx, c.Input)
	if err == nil && (only != "" || isInline(c.kind)) {
		var level game.Level
		level, err = pickLevel(ctx, pack, only)
		level.Name = cmp.Or(level.Name, c.kind.Names()[0])
		pack = game.PackOf(level.Entry())
	}
	if err != nil {
		return err
	}
	l.packs = append(l.packs, pack)
	for entry, err := range pack(ctx) {
		if err != nil {
			return err
		}
		l.all++
		if l.shard.Has(l.all) {
			l.count(entry.Name)
		}
	}
	return nil
}

// fault returns why a level cannot be compared, if it cannot.
func (f *compareFlags) fault(level game.Level) error {
	if level.Err == nil && f.maxSteps.value != nil {
		return game.NoPlan(level.Puzzle, "--max-steps")
	}
	if level.Err == nil && f.run.aim != "" {
		return game.NoPlan(level.Puzzle, "--objective")
	}
	return level.Err
}
