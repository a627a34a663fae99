package main

func Example() {
	main()
	// Output: optimal [fill pour empty pour fill pour]
}
