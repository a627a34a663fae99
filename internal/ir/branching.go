package ir

// A Search is a suggested search. A solver that follows it does so in turns with its own.
type Search struct {
	Phases []Branching // in order
	Leads  bool        // it is to have the first turn
}

// A Branching is a phase of a suggested search: until all of Vars are fixed, pick one, and split its domain.
// Like a hint, it never changes which solutions there are.
type Branching struct {
	Vars []Ref // of the model's graph: any integer or Boolean expression but a constant, perhaps negated or repeated
	Pick VarOrder
	Try  ValueOrder
}

// A VarOrder picks among the expressions that are not fixed yet. The first wins a tie.
type VarOrder uint8

// The variable selections of FlatZinc.
const (
	InputOrder      VarOrder = iota // the first
	FirstFail                       // the fewest values
	AntiFirstFail                   // the most values
	Smallest                        // the least lower bound
	Largest                         // the greatest upper bound
	Occurrence                      // in the most constraints
	MostConstrained                 // as FirstFail, and then as Occurrence
	MaxRegret                       // the widest gap between its two least values
	DomWDeg                         // the fewest values for each conflict that it took part in
	Impact                          // whose choices have narrowed the others most
)

// A ValueOrder is the first branch on the expression x that was picked. The second is its negation.
type ValueOrder uint8

// The value selections of FlatZinc. The mean is that of the bounds, rounded down.
const (
	TryMin           ValueOrder = iota // x = its least value
	TryMax                             // x = its greatest value
	TryMiddle                          // x = the value nearest the mean
	TryMedian                          // x = its median value
	TryRandom                          // x = a random value
	TryLowerHalf                       // x ≤ the mean
	TryUpperHalf                       // x > the mean
	TryRandomHalf                      // one of those two
	TryFirstInterval                   // x ≤ the last value before a hole; as TryLowerHalf if there is none
	AvoidMin                           // x ≠ its least value
	AvoidMax                           // x ≠ its greatest value
	AvoidMedian                        // x ≠ its median value
	AvoidRandom                        // x ≠ a random value
)
