package main

func Example() {
	main()
	// Output:
	// three of each: optimal in 11 crossings
	// within 10: none-within
	// exactly 12: none-exactly
	// exactly 13: solved
	// four of each: unsolvable
	// certificate valid: true
	// sat needs 11
	// bfs needs 11
	// astar needs 11
}
