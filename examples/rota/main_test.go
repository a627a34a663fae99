package main

func Example() {
	main()
	// Output:
	// unsolvable
	// - no team takes both Thursday and Friday
	// - network is away on Thursday and Friday
	// - storage is away from Wednesday
}
