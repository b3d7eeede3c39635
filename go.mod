module ferry

go 1.26.8

require (
	github.com/google/go-cmp v0.7.0
	github.com/rogpeppe/go-internal v1.14.1
	golang.org/x/sys v0.38.0
	pgregory.net/rapid v1.2.0
)

require golang.org/x/tools v0.26.0 // indirect
