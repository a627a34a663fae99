// Package kinds is the list of the kinds of puzzle. A new kind is a folder beside this file, and a line in it.
package kinds

import (
	"context"
	"slices"

	"github.com/decant/decant/internal/game"
	"github.com/decant/decant/internal/game/kinds/jugs"
	"github.com/decant/decant/internal/game/kinds/levelfile"
	"github.com/decant/decant/internal/game/kinds/pddl"
	"github.com/decant/decant/internal/game/kinds/rainwater"
	"github.com/decant/decant/internal/game/kinds/script"
	"github.com/decant/decant/internal/game/kinds/watersort"
	"github.com/decant/decant/internal/sys/infile"
)

// All returns the kinds, for one command. An argument goes to the first that claims it.
func All() []game.Kind {
	return []game.Kind{
		new(jugs.Flags),
		pddl.Kind{},
		new(script.Kind),
		// These three share a file format, which claims any file.
		&levelfile.Kind{Sort: watersort.New, Jugs: jugs.New, Rain: rainwater.New},
	}
}

// Load reads every level at path, with no flags and no budget. A faulty level is an error.
func Load(ctx context.Context, path string) (levels []game.Level, err error) {
	all, in := All(), game.Input{Args: []string{path}, Files: new(infile.Files)}
	pack, err := all[slices.IndexFunc(all, func(k game.Kind) bool { return k.Claim(in) > 0 })].Open(ctx, in)
	if err != nil {
		return nil, err
	}
	for entry, err := range pack(ctx) {
		if err != nil {
			return nil, err
		}
		level := entry.Level()
		if level.Err != nil {
			return nil, level.Err
		}
		levels = append(levels, level)
	}
	return levels, nil
}
