package threads

import (
	"ferry/internal/ir"
	"ferry/internal/threads/state"
)

// cacheLine is in words.
const cacheLine = 8

// A counter is a word that the threads of a region share, and that is never reset, since a thread may come
// to a loop again while another is still in it. Each time has its own stretch of values. Each thread keeps count in used.
type counter struct{ shared, used ir.Expr }

// newCounter makes one for a region of this procedure, in a cache line of its own.
func (among *crew) newCounter(name string) counter {
	shared := ir.Element(among.starter.declare(ir.Temp(name, ir.Int64, ir.I64(2*cacheLine))), ir.I64(cacheLine))
	among.starter.set(shared, ir.I64(0))
	return counter{shared, among.member.variable("used", ir.I64(0))}
}

// A dealer hands a thread the chunks of one run of a loop, in a fraction of the time that libomp needs.
type dealer struct {
	place
	*ir.Loop
	among *crew
	part  interval
	chunk ir.Expr // at least 1, unless it is static and has none
	// These three are conditions, which may be constant. libomp deals if the region is not Ferry's.
	static, guided, foreign ir.Expr
	// overshoots says that each thread adds one chunk too many to the counter. An addition never has to be tried again.
	overshoots ir.Expr
	// anyOrder says that a thread may also get an earlier chunk after a later one.
	anyOrder ir.Expr
	counter  counter
	first    ir.Expr // the counter's value for the start of part
	dealt    interval
}

// shareOnDemand runs a thread's chunks of a loop whose schedule is not known to be static.
func (p place) shareOnDemand(c *code, loop *ir.Loop, chunk ir.Expr, part interval, run func(*code, interval)) {
	d := &dealer{place: p, Loop: loop, among: p.knownThreads(c), part: part, foreign: ir.Truth(false)}
	d.chooseSchedule(c, chunk)
	if p.threads != nil {
		d.counter = p.threads.newCounter("claimed")
	} else {
		d.findCallersCounter(c)
	}
	d.first, d.dealt = c.variable("first", ir.I64(0)), interval{c.variable("start", part.start), c.variable("end", part.end)}
	start, next := d.startClaims, d.claim
	if !isKnown(d.anyOrder, false) {
		stripes, worthIt := d.newStripes(c)
		striped := c.pin("striped", both(d.anyOrder, worthIt))
		start, next = either(striped, stripes.start, start), either(striped, stripes.next, next)
	}
	choose(c, d.static, d.startStatic, either(d.foreign, d.startForeign, start))
	c.while(less(d.dealt.start, part.end), func(c *code) {
		mine := interval{c.pin("start", d.dealt.start), c.pin("end", d.dealt.end)}
		if d.Schedule == ir.Dynamic && ir.IsInt(d.chunk, 1) {
			mine.end = ir.Plus(mine.start, d.chunk)
		}
		run(c, mine)
		choose(c, d.static, d.nextStatic, either(d.foreign, d.nextForeign, next))
	})
}

func either(cond ir.Expr, then, otherwise func(*code)) func(*code) {
	return func(c *code) { choose(c, cond, then, otherwise) }
}

func choose(c *code, cond ir.Expr, then, otherwise func(*code)) {
	switch {
	case isKnown(cond, true):
		c.when(nil, then)
	case isKnown(cond, false):
		c.when(nil, otherwise)
	default:
		c.add(&ir.If{Where: c.where(), Cond: cond, Then: c.nested(then), Else: c.nested(otherwise)})
	}
}

func (d *dealer) chooseSchedule(c *code, chunk ir.Expr) {
	const static, dynamic, kindBits = 1, 2, 0xffff // of omp_sched_t
	d.static, d.guided = ir.Truth(false), ir.Truth(d.Schedule == ir.Guided)
	least, plainDynamic := ir.Expr(ir.I64(1)), ir.Expr(ir.Truth(d.Schedule == ir.Dynamic))
	if d.Schedule == ir.FromEnvironment {
		kind, size := c.declare(ir.Temp("kind", ir.Int32)), c.declare(ir.Temp("size", ir.Int32))
		c.add(ir.RuntimeStmt(c.at, "omp_get_schedule", ir.Ask(ir.AddressOf, kind), ir.Ask(ir.AddressOf, size)))
		plain := ir.Binary(ir.And, kind, i32(kindBits))
		d.static, d.guided = c.pin("static", ir.Binary(ir.Equal, plain, i32(static))), c.pin("guided", less(i32(dynamic), plain))
		chunk, least = wide(size), ir.Pick(d.static, ir.I64(0), least)
		plainDynamic = ir.Binary(ir.Equal, kind, i32(dynamic)) // monotonic is a bit of the kind
	}
	if d.chunk = least; chunk != nil && !ir.IsInt(chunk, 1) {
		// No chunk is longer than the loop, which keeps the products small.
		d.chunk = c.pin("chunk", ir.Binary(ir.Max, ir.Binary(ir.Min, chunk, d.part.length()), least))
	}
	if trips := tripsWorthAClaim(d.Body); trips > 1 && d.Schedule != ir.Guided && !d.Ordered && !d.isChecked() {
		// Nothing forbids a thread to get several chunks in a row, and work that is bounded cannot upset the balance.
		size := ir.Binary(ir.Max, d.chunk, ir.I64(1))
		several := ir.Times(size, ir.Binary(ir.Max, ir.Binary(ir.Div, ir.I64(trips), size), ir.I64(1)))
		d.chunk = c.pin("chunk", ir.Pick(plainDynamic, several, d.chunk))
	}
	// Nobody may use the counter again until every thread has added its extra chunk.
	isLast := d.Levels&ir.AcrossTeams == 0 && d.Awaited || d.threads != nil && d.threads.once[d.Loop]
	if d.overshoots = ir.Truth(isLast && d.Schedule != ir.Guided); isLast && d.Schedule == ir.FromEnvironment {
		d.overshoots = ir.Negate(d.guided)
	}
	d.anyOrder = both(ir.Truth(isLast && d.Nonmonotonic && !d.isChecked()), plainDynamic)
}

func (d *dealer) chunkCount() ir.Expr {
	size := ir.Binary(ir.Max, d.chunk, ir.I64(1))
	return ir.Binary(ir.Div, ir.Plus(d.part.length(), ir.Minus(size, ir.I64(1))), size)
}

// findCallersCounter takes the one that all the loops of a region's callees share. A thread with no company has its own.
func (d *dealer) findCallersCounter(c *code) {
	own := [...]ir.Expr{c.variable("claimed", ir.I64(0)), c.variable("used", ir.I64(0))}
	shared, used := c.variable("shared", ir.Ask(ir.AddressOf, own[0])), c.variable("used_at", ir.Ask(ir.AddressOf, own[1]))
	d.foreign = c.pin("foreign", isForeign(c, d.among))
	c.when(both(d.among.hasOthers(), ir.Negate(d.foreign)), func(c *code) {
		c.set(shared, ir.Apply(c.at, ir.Offset, ir.Pointer, state.Crew(c.at), ir.I64(crewsCounter)))
		c.set(used, ir.Ask(ir.AddressOf, state.Claimed(c.at)))
	})
	d.counter = counter{ir.Load(ir.Int64, shared), ir.Load(ir.Int64, used)}
}

// isForeign tests whether the threads were started in another language.
func isForeign(c *code, among *crew) ir.Expr {
	return ir.Pick(among.hasOthers(), ir.Binary(ir.NotEqual, state.CrewLevel(c.at), state.AsCrewLevel(level(c.at))), ir.Truth(false))
}

func (d *dealer) deal(c *code, start, size ir.Expr) {
	c.set(d.dealt.start, start)
	c.set(d.dealt.end, ir.Binary(ir.Min, ir.Plus(d.dealt.start, size), d.part.end))
}

func (d *dealer) startStatic(c *code) {
	choose(c, nonzero(d.chunk), func(c *code) {
		d.deal(c, ir.Plus(d.part.start, ir.Times(wide(d.among.number), d.chunk)), d.chunk)
	}, func(c *code) {
		mine := blockOf(c, d.among, d.part)
		d.deal(c, mine.start, mine.length())
	})
}

func (d *dealer) nextStatic(c *code) {
	d.deal(c, ir.Pick(nonzero(d.chunk), ir.Plus(d.dealt.start, ir.Times(wide(d.among.size), d.chunk)), d.part.end), d.chunk)
}

func (d *dealer) startForeign(c *code) {
	d.startDispatch(c, ir.Pick(d.guided, i32(scheduleGuided), i32(scheduleDynamic)), d.chunk, d.part)
	d.nextForeign(c)
}

func (d *dealer) nextForeign(c *code) {
	more, chunk := d.nextDispatched(c)
	choose(c, more, func(c *code) { d.deal(c, chunk.start, chunk.length()) }, func(c *code) { c.set(d.dealt.start, d.part.end) })
}

func (d *dealer) startClaims(c *code) {
	c.set(d.first, d.counter.used)
	stretch := ir.Pick(d.overshoots, ir.Times(ir.Plus(d.chunkCount(), wide(d.among.size)), d.chunk), d.part.length())
	c.set(d.counter.used, ir.Plus(d.first, stretch))
	d.claim(c)
}

// claim lets no thread leave the loop before the loop's stretch is used up.
func (d *dealer) claim(c *code) {
	old, end := c.declare(ir.Temp("old", ir.Int64)), c.pin("end", ir.Plus(d.first, d.part.length()))
	size := ir.Pick(d.guided, ir.Binary(ir.Max, d.chunk, ir.Binary(ir.Div, ir.Minus(end, old), wide(d.among.size))), d.chunk)
	advance := func(next ir.Expr) func(*code) {
		return func(c *code) { c.add(&ir.Atomic{Where: c.where(), Target: d.counter.shared, Old: old, Value: next}) }
	}
	choose(c, d.overshoots, advance(ir.Plus(old, d.chunk)), advance(ir.Binary(ir.Max, old, ir.Binary(ir.Min, ir.Plus(old, size), end))))
	d.deal(c, ir.Plus(old, ir.Minus(d.part.start, d.first)), size)
}

// noteSingleRuns adds the loops of a region that each thread comes to at most once.
func noteSingleRuns(body []ir.Stmt, once map[*ir.Loop]bool) {
	for _, s := range body {
		switch s := s.(type) {
		case *ir.Label:
			return
		case *ir.Block:
			noteSingleRuns(s.Body, once)
		case *ir.Loop:
			once[s] = s.Levels&ir.AcrossTeams == 0
		}
	}
}
