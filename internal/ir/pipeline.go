package ir

// Pipeline holds kernels that need only nearby rows of each other's results. A row is an iteration of a link's outermost range.
//
// Body may run once as it stands. On the host it may also run many times on each of some threads, with a few rows of each link and no
// further threads: all else in it bears repeating, but for an Exclusive. One that is InTurn holds only assignments x = x op accumulator.
// Only loops makes it.
type Pipeline struct {
	Where
	Body  []Stmt
	Links []Link
	// RowBytes has the bytes from one row to the next, for each array that moves with them.
	RowBytes []Expr
	// Grain is the least number of rows to run at a time. No link reaches further into another's.
	Grain int64
	// Reversible lets a thread start with its last rows.
	Reversible bool
}

// A Link is one of the shared loops of a Pipeline.
type Link struct {
	Loop *Loop
	// First and Last are its rows, in terms of what is there before the Pipeline.
	First, Last Expr
	// Margin is how many rows away, through any chain of earlier links, are those that must have run. Lag counts the steps of such a chain that leave the row.
	Margin, Lag int64
}

func (s *Pipeline) parts(v Visitor) {
	for i := range s.Links {
		v.exprs(&s.Links[i].First, &s.Links[i].Last)
	}
	for i := range s.RowBytes {
		v.exprs(&s.RowBytes[i])
	}
	v.lists(&s.Body)
}
