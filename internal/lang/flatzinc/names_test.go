package flatzinc

import (
	"strings"
	"testing"
)

// In these sources, # stands for the prefix of MiniZinc's own names.
var introducedFaults = []struct{ source, want string }{
	{"var float: #0_; array [1..4] of var float: s :: output_array([0..1, -1..0]) = [1.0, 2.0, -4.0, #0_];" + satisfy, "s[1,0] is a float variable"},
	{"var 1.0..1.0: #0_; var float: #10_; array [1..2] of var float: s = [#0_, #10_];" + satisfy, "element number 2 of s is"},
	{"var float: #0_; var float: y :: output_var = #0_;" + satisfy, "y is a float variable"},
	{"var float: #1_; array [1..2] of var float: #0_ :: output_array([1..2]) = [0.0, #1_];" + satisfy, "element number 2 of a printed array is"},
	{"var float: #0_; solve maximize #0_;", "line 1: the objective is a float variable"},
	{"var set of 1..2: #0_; array [1..1] of var set of int: s :: output_array([3..3]) = [#0_];", "s[3] is a set variable"},
	{
		"var 0..9: a; var float: #1_; constraint float_eq(#1_, 1e-30); constraint int2float(a, #1_) :: defines_var(#1_);" + satisfy,
		"the value that MiniZinc introduced for int2float with a: integer overflow",
	},
	{
		`var float: #1_; var float: #0_; var float: y; array [1..1] of var float: s :: output_array([1..1]) = [#0_];
		array [1..3] of var float: #2_ :: var_is_introduced = [#0_, #1_, y]; constraint array_float_maximum(1.0, #2_);` + satisfy,
		"the value that MiniZinc introduced for array_float_maximum with s[1], y is",
	},
	{"var float: #0_;" + satisfy, "a value that MiniZinc introduced is a float variable"},
}

func withIntroduced(source string) string { return strings.ReplaceAll(source, "#", "X_INTRODUCED_") }

func TestMessagesUseTheUsersNames(t *testing.T) {
	for _, test := range introducedFaults {
		_, err := run(t.Context(), withIntroduced(test.source), Options{})
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "INTRODUCED") {
			t.Errorf("%s: got %v, want %q", test.source, err, test.want)
		}
	}
}

func FuzzUsersTerms(f *testing.F) {
	for _, test := range introducedFaults {
		f.Add(withIntroduced(test.source))
	}
	f.Fuzz(func(t *testing.T, source string) {
		if got := inUsersTerms(t.Context(), source, "X_INTRODUCED_0_"); got == "" || got == "X_INTRODUCED_0_" {
			t.Errorf("got %q", got)
		}
	})
}
