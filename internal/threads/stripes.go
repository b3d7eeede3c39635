package threads

import (
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/threads/state"
)

const (
	mostStripes = 8
	// stripeWords lie between two counters, since processors fetch lines in pairs.
	stripeWords = 2 * cacheLine
	// fewChunks for each thread cost less from one counter than a visit to every stripe does.
	fewChunks = 8
	// batchesPerStripe keep the chunks roughly in order, which balances a loop that has its longest iterations first.
	batchesPerStripe = 16
)

// stripes spare the threads of a dynamic loop from fighting over one counter. Batches of chunks belong to a few stripes in turn,
// each with a counter. A thread takes chunks from its own stripe, and then from each other, so none is idle while a chunk is left.
// Nobody may come to the loop again until all have left it.
type stripes struct {
	*dealer
	counters      ir.Expr // the address of the first
	chunks, count ir.Expr
	batchBits     ir.Expr
	// current is the stripe that the thread takes from, and left counts those that it has not found empty.
	current, left ir.Expr
}

// clearStripes readies the counters in words, from a position on.
func clearStripes(c *code, words ir.Expr, from int64) {
	for stripe := range int64(mostStripes) {
		c.set(ir.Element(words, ir.I64(from+stripe*stripeWords)), ir.I64(0))
	}
}

// newStripes also returns whether they are worth using, on which all the threads agree.
func (d *dealer) newStripes(c *code) (s *stripes, worthIt ir.Expr) {
	s = &stripes{dealer: d, chunks: c.pin("chunks", d.chunkCount())}
	if d.threads == nil {
		s.counters = ir.Apply(c.at, ir.Offset, ir.Pointer, state.Crew(c.at), ir.I64(crewsStripes))
	} else {
		words := d.threads.starter.declare(ir.Temp("stripes", ir.Int64, ir.I64((mostStripes+1)*stripeWords)))
		clearStripes(d.threads.starter, words, stripeWords)
		s.counters = ir.Ask(ir.AddressOf, ir.Element(words, ir.I64(stripeWords)))
	}
	s.counters, s.count = c.pin("counters", s.counters), c.pin("stripes", ir.Binary(ir.Min, wide(d.among.size), ir.I64(mostStripes)))
	s.batchBits, s.current, s.left = c.variable("batch_bits", ir.I64(0)), c.variable("stripe", ir.I64(0)), c.variable("left", s.count)
	return s, both(d.among.hasOthers(), less(ir.Times(wide(d.among.size), ir.I64(fewChunks)), s.chunks))
}

func (s *stripes) start(c *code) {
	batch := ir.Binary(ir.Max, ir.Binary(ir.Div, s.chunks, ir.Times(s.count, ir.I64(batchesPerStripe))), ir.I64(1))
	zeros := ir.Apply(c.at, ir.Math, ir.Int64, batch)
	zeros.Name = "ctlz"
	c.set(s.batchBits, ir.Minus(ir.I64(63), zeros))
	c.set(s.current, ir.Binary(ir.Rem, wide(s.among.number), s.count))
	s.next(c)
}

// chunkAt numbers the chunk that a value of the current stripe's counter stands for.
func (s *stripes) chunkAt(position ir.Expr) ir.Expr {
	round := ir.Binary(ir.ShiftRight, position, s.batchBits)
	skipped := ir.Plus(ir.Times(round, ir.Minus(s.count, ir.I64(1))), s.current)
	return ir.Plus(position, ir.Binary(ir.ShiftLeft, skipped, s.batchBits))
}

func (s *stripes) next(c *code) {
	position, chunk := c.declare(ir.Temp("position", ir.Int64)), c.declare(ir.Temp("chunk", ir.Int64))
	counter := ir.Load(ir.Int64, ir.Apply(c.at, ir.Offset, ir.Pointer, s.counters, ir.Times(s.current, ir.I64(stripeWords*layout.Word))))
	take := func(c *code) {
		c.add(&ir.Atomic{Where: c.where(), Target: counter, Old: position, Value: ir.Plus(position, ir.I64(1))})
		c.set(chunk, s.chunkAt(position))
	}
	take(c)
	c.while(both(less(ir.I64(0), s.left), ir.Negate(less(chunk, s.chunks))), func(c *code) {
		// Each thread goes past the end once. The last to do so leaves the counter ready for the next time.
		first := c.pin("first", ir.Minus(position, ir.Minus(wide(s.among.size), ir.I64(1))))
		c.when(both(less(ir.I64(-1), first), ir.Negate(less(s.chunkAt(first), s.chunks))), func(c *code) {
			c.add(&ir.Atomic{Where: c.where(), Target: counter, Value: ir.I64(0)})
		})
		following := ir.Plus(s.current, ir.I64(1))
		c.set(s.current, ir.Pick(less(following, s.count), following, ir.I64(0)))
		c.set(s.left, ir.Minus(s.left, ir.I64(1)))
		c.when(less(ir.I64(0), s.left), take)
	})
	s.deal(c, ir.Plus(s.part.start, ir.Times(ir.Binary(ir.Min, chunk, s.chunks), s.chunk)), s.chunk)
}
