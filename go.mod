module github.com/decant/decant

go 1.26.0
