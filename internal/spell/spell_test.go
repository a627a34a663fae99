package spell

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"purple", "red", "green", "grey", "capacity", "capacities", "a", "12"}
	for word, want := range map[string]string{
		"purpel": "purple", "RED": "red", "rde": "red", "gray": "grey", "gren": "green", "capacty": "capacity",
		"capacitys": "capacity", "A": "a", "b": "", "13": "", "blue": "", "red": "", "": "",
	} {
		if got, ok := Nearest(word, known); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}
