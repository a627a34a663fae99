package puzzlefile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/decant/decant/puzzles/watersort"
)

var errLeftOutEmpties = errors.New("if the file leaves out the empty tubes, add them with --empty 2, or however many there are")

// rules are what the keys and flags say about a level. A zero or nil field was not stated.
type rules struct {
	pour       watersort.PourRule
	goal       watersort.Goal
	capacity   int
	capacities []int
	topFirst   bool
	add        int  // empty tubes, by --empty
	empty      *int // empty tubes in all, listed or not
	count      *int // tubes in all, listed or not

	headerCapacity *int
	titled         bool
}

func (d *draft) rules(o Options) (rules, error) {
	pour, pourErr := d.choice("pour", o.Pour, pourRules)
	goal, goalErr := d.choice("goal", o.Goal, goals)
	empty, emptyErr := d.count("empty")
	count, countErr := d.count("count")
	r := rules{
		pour: watersort.PourRule(pour), goal: watersort.Goal(goal),
		capacity: o.Capacity, topFirst: o.TopFirst, add: o.Empty, empty: empty, count: count,
	}
	err := cmp.Or(pourErr, goalErr, emptyErr, countErr)
	if err != nil {
		return r, err
	}
	if order, ok := d.known["topFirst"]; ok {
		if r.topFirst, err = order.bool(order.key); err != nil {
			return r, err
		}
		if o.TopFirst && !r.topFirst {
			return r, order.errorf("--top-first contradicts the file, which says %s is false", order.key)
		}
	}
	if stated, ok := d.known["capacity"]; ok {
		if r.capacity, err = stated.int(stated.key); err != nil {
			return r, err
		}
		if err := checkCapacity(r.capacity); err != nil {
			return r, stated.errorf("%w", err)
		}
		if o.Capacity != 0 && o.Capacity != r.capacity {
			return r, stated.errorf("--capacity %d contradicts the file, which says %d", o.Capacity, r.capacity)
		}
	}
	if stated, ok := d.known["capacities"]; ok {
		if r.capacities, err = stated.ints("capacities", maxTubes, "tubes"); err != nil {
			return r, err
		}
		if i := slices.IndexFunc(r.capacities, func(c int) bool { return c != r.capacity }); i >= 0 && r.capacity != 0 {
			return r, stated.errorf("the capacity %d contradicts the capacities, which give tube %d capacity %d", r.capacity, i+1, r.capacities[i])
		}
	}
	return r, nil
}

func checkCapacity(capacity int) error {
	switch {
	case capacity < 1:
		return fmt.Errorf("the capacity is %d; a capacity must be positive", capacity)
	case capacity > maxCapacity:
		return fmt.Errorf("the capacity %d is over the limit of %d", capacity, maxCapacity)
	}
	return nil
}

// build makes a valid level from rows of units. padding, if not empty, is one more word for an empty place.
func (d *draft) build(rows []row, r rules, padding string) (*watersort.Puzzle, []string, error) {
	pads := func(cell string) bool { return isPadding(cell) || strings.EqualFold(cell, padding) }
	level := &watersort.Puzzle{Pour: r.pour, Goal: r.goal}
	for i, row := range rows {
		tube, err := d.tube(i, row, r.topFirst, pads)
		if err != nil {
			return nil, nil, err
		}
		level.Tubes = append(level.Tubes, tube)
	}
	if !d.listed && len(slices.Concat(level.Tubes...)) == 0 {
		return nil, nil, d.errorf("there are no colours in the tubes")
	}
	if len(rows) == 0 {
		return nil, nil, d.errorf("there are no tubes")
	}
	notes, err := d.addEmpties(level, r)
	if err != nil {
		return nil, nil, err
	}
	note, err := d.setCapacity(level, rows, r, pads)
	if err != nil {
		return nil, nil, err
	}
	if note != "" {
		notes = append(notes, note)
	}
	if err := level.Validate(); err != nil {
		return nil, nil, d.explain(level, rows, err)
	}
	return level, notes, nil
}

// tube returns the colours of a row, bottom first.
func (d *draft) tube(index int, r row, topFirst bool, pads func(string) bool) ([]string, error) {
	cells := slices.Clone(trimBlanks(r.cells))
	if topFirst {
		slices.Reverse(cells)
	}
	height := slices.IndexFunc(cells, pads)
	if height < 0 {
		return append([]string{}, cells...), nil
	}
	if slices.ContainsFunc(cells[height:], not(pads)) {
		hint := ""
		switch {
		case height == 0 && topFirst:
			hint = "; if tubes are listed bottom first, leave out --top-first"
		case height == 0:
			hint = "; if tubes are listed top first, give --top-first"
		}
		return nil, d.src.errorf(r.at, "tube %d has an empty place below a colour%s", index+1, hint)
	}
	return cells[:height:height], nil
}

// addEmpties adds the empty tubes that the flags ask for, and those that the file counts but does not list.
func (d *draft) addEmpties(level *watersort.Puzzle, r rules) (notes []string, err error) {
	listed := 0
	for _, tube := range level.Tubes {
		if len(tube) == 0 {
			listed++
		}
	}
	add := r.add
	if listed > 0 && add > 0 {
		notes = append(notes, fmt.Sprintf("--empty adds %d empty tubes to the %d in the file", add, listed))
	}
	if r.empty != nil {
		if listed+add != 0 && listed+add != *r.empty {
			return nil, d.errorf("the file says that %d tubes are empty, but %d are", *r.empty, listed+add)
		}
		add = *r.empty - listed
	}
	if r.count != nil {
		if given := len(level.Tubes) + min(add, maxTubes); given > *r.count || given < *r.count && (r.empty != nil || r.add != 0) {
			return nil, d.errorf("the file says that there are %d tubes, but there are %d", *r.count, given)
		}
		add = *r.count - len(level.Tubes)
	}
	if add > maxTubes-len(level.Tubes) {
		return nil, d.errorf("with its empty tubes, the level is over the limit of %d tubes", maxTubes)
	}
	if add > r.add {
		notes = append(notes, fmt.Sprintf("%d empty tubes were added, which the file counts but does not list", add))
	}
	for range add {
		level.Tubes = append(level.Tubes, []string{})
	}
	return notes, nil
}

// setCapacity takes the capacity as stated, or else from the padding, or else from the colour counts.
func (d *draft) setCapacity(level *watersort.Puzzle, rows []row, r rules, pads func(string) bool) (note string, err error) {
	if r.headerCapacity != nil {
		if err := checkCapacity(*r.headerCapacity); err != nil {
			return "", d.errorf("%w", err)
		}
		if r.capacity != 0 && r.capacity != *r.headerCapacity {
			return "", d.errorf("the capacity %d contradicts the first line, which says %d", r.capacity, *r.headerCapacity)
		}
		r.capacity = *r.headerCapacity
	}
	if r.capacities, err = d.ownCapacities(rows, r); err != nil {
		return "", err
	}
	if r.capacities != nil {
		level.Capacities = slices.Clone(r.capacities)
		if len(r.capacities) == len(rows) && len(rows) < len(level.Tubes) {
			if slices.Min(r.capacities) != slices.Max(r.capacities) {
				return "", d.errorf("the tubes are unequal, so an added empty tube has no capacity; list it in the file")
			}
			level.Capacity, level.Capacities = r.capacities[0], nil
		}
		return "", nil
	}
	// A padded row shows its capacity, unless a lone mark stands for a whole empty tube.
	padded, blankWidth, widest := -1, 0, 0
	width := func(i int) int { return len(trimBlanks(rows[i].cells)) }
	for i, row := range rows {
		if slices.ContainsFunc(row.cells, func(cell string) bool { return cell != "" && pads(cell) }) && width(i) > 1 {
			if r.capacity != 0 && width(i) > r.capacity {
				return "", d.src.errorf(row.at, "tube %d has %d places, but capacity %d", i+1, width(i), r.capacity)
			}
			if padded < 0 || width(i) < width(padded) {
				padded = i
			}
		}
		if width(i) > width(widest) {
			widest = i
		}
		if len(row.cells) > max(1, width(i)) {
			blankWidth = max(blankWidth, len(row.cells))
		}
	}
	switch {
	case r.capacity != 0:
		level.Capacity = r.capacity
	case padded >= 0 && width(padded) < width(widest):
		return "", d.src.errorf(rows[widest].at, "tube %d has %d places, but tube %d is padded to %d; give --capacity if they are equal, or list \"capacities\"",
			widest+1, width(widest), padded+1, width(padded))
	case padded >= 0:
		level.Capacity = width(padded)
	case blankWidth > 0 && blankWidth == width(widest), blankWidth > width(widest) && level.Goal == watersort.Full && fillsTubesOf(level, blankWidth):
		level.Capacity = blankWidth
	case level.Goal != watersort.Full:
		return "", d.errorf("the capacity is not stated, and under the goal %v the colours do not show it; give --capacity", level.Goal)
	default:
		return d.inferCapacity(level)
	}
	return "", nil
}

// ownCapacities returns the capacity of each tube, from the rules or from tubes that state their own. It may be nil.
func (d *draft) ownCapacities(rows []row, r rules) ([]int, error) {
	if !slices.ContainsFunc(rows, func(r row) bool { return r.capacity != nil }) {
		return r.capacities, nil
	}
	if r.capacities != nil {
		return nil, d.errorf(`there are "capacities", and tubes with a capacity of their own; keep one`)
	}
	var capacities []int
	for i, row := range rows {
		switch {
		case row.capacity == nil && r.capacity == 0:
			return nil, d.src.errorf(row.at, "tube %d has no capacity; give --capacity", i+1)
		case row.capacity == nil:
			capacities = append(capacities, r.capacity)
		case r.capacity != 0 && *row.capacity != r.capacity && !d.has("capacity"):
			return nil, d.src.errorf(row.at, "--capacity %d contradicts tube %d, which says %d", r.capacity, i+1, *row.capacity)
		default:
			capacities = append(capacities, *row.capacity)
		}
	}
	return capacities, nil
}

func colourCounts(level *watersort.Puzzle) []int {
	counts := map[string]int{}
	for _, colour := range slices.Concat(level.Tubes...) {
		counts[colour]++
	}
	return slices.Sorted(maps.Values(counts))
}

func fillsTubesOf(level *watersort.Puzzle, capacity int) bool {
	return !slices.ContainsFunc(colourCounts(level), func(count int) bool { return count%capacity != 0 })
}

// inferCapacity finds the capacity at which the colours fill whole tubes. If there is none, it sets the likeliest,
// so that validation names the colours or the tube at fault.
func (d *draft) inferCapacity(level *watersort.Puzzle) (note string, err error) {
	var heights, possible []int
	for _, tube := range level.Tubes {
		if len(tube) > 0 {
			heights = append(heights, len(tube))
		}
	}
	if len(heights) == 0 {
		return "", d.errorf("the capacity is not stated, and there are no colours to show it; give --capacity")
	}
	counts, longest := colourCounts(level), slices.Max(heights)
	for capacity := longest; capacity <= min(counts[0], maxCapacity); capacity++ {
		if fillsTubesOf(level, capacity) {
			possible = append(possible, capacity)
		}
	}
	// At the start of a level every tube is full or empty.
	atStart := slices.Min(heights) == longest && longest > 1
	switch {
	case len(possible) == 0 && (atStart || commonest(counts) == 1):
		level.Capacity = commonest(heights)
	case len(possible) == 0:
		level.Capacity = min(commonest(counts), maxCapacity)
		if level.Capacity > longest && level.Capacity%commonest(heights) == 0 {
			level.Capacity = commonest(heights)
		}
	case possible[0] == 1 && len(possible) == 1:
		return "", d.errorf("no two units have the same colour; if tubes really hold one unit, give --capacity 1")
	case len(possible) == 1 && possible[0] == longest:
		level.Capacity = longest
	case len(possible) == 1:
		level.Capacity = possible[0]
		note = fmt.Sprintf("the capacity was taken as %d, from the colour counts", level.Capacity)
	case atStart && possible[0] == longest:
		level.Capacity = longest
		note = fmt.Sprintf("the capacity was taken as %d, from the longest tube; if it is %d, give --capacity", longest, possible[1])
	default:
		return "", d.errorf("the capacity is not stated, and could be %d or %d; give --capacity", possible[0], possible[1])
	}
	return note, nil
}

// explain adds to a validation error the line, or the flag that would mend it.
func (d *draft) explain(level *watersort.Puzzle, rows []row, err error) error {
	if level.Capacities != nil && len(level.Capacities) != len(level.Tubes) {
		return d.errorf("%w", err)
	}
	for i, row := range rows {
		if capacity := level.CapacityOf(i); len(level.Tubes[i]) > capacity || checkCapacity(capacity) != nil {
			return d.src.errorf(row.at, "%w", err)
		}
	}
	roomier := *level
	roomier.Tubes = append(slices.Clone(level.Tubes), nil)
	if level.Capacities != nil {
		roomier.Capacities = append(slices.Clone(level.Capacities), level.Capacities[0])
	}
	if roomier.Validate() == nil {
		return d.errorf("%w; %w", err, errLeftOutEmpties)
	}
	return d.errorf("%w", err)
}
