package main

func Example() {
	main()
	// Output:
	// optimal with 3 colours
	// WA 1
	// NT 2
	// SA 3
	// QLD 1
	// NSW 2
	// VIC 1
}
