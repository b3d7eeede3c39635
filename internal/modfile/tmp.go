package modfile

type header struct{}

// Library holds the modules of one compilation.
type Library struct{}
