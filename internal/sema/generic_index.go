package sema

import (
	"iter"
	"math/big"
	"math/bits"

	"ferry/internal/ir"
)

// A generic gets an index once it has been searched a few times, if it has many specific procedures.
const (
	manySpecifics = 32
	fewSearches   = 8
)

// specifics is the procedures of a generic, in order.
type specifics struct {
	identity specificsID
	// at returns a procedure, and which of its dummies a call does not list, counted from 1, or 0.
	at func(i int) (p *ir.Proc, pass int)
}

type specificsID struct {
	list   any // a pointer
	record *ir.RecordType
	count  int
}

func specificsOf(procs []*ir.Proc) specifics {
	s := specifics{at: func(i int) (*ir.Proc, int) { return procs[i], 0 }}
	if len(procs) > 0 {
		s.identity = specificsID{list: &procs[0], count: len(procs)}
	}
	return s
}

// boundSpecifics is specificsOf for a binding. A call of a name does not list the object, while an operator's operands include it.
func boundSpecifics(r *ir.RecordType, g *ir.GenericBinding, named bool) specifics {
	return specifics{specificsID{g, r, len(g.Slots)}, func(i int) (*ir.Proc, int) {
		b := r.Bindings[g.Slots[i]]
		if !named {
			return b.Proc, 0
		}
		return b.Proc, b.Pass
	}}
}

// An argumentPlace is how a call names a dummy: by keyword, or else by position.
type argumentPlace struct {
	keyword  string
	position int
}

// A trait is something that tells dummies apart.
type trait struct {
	aspect aspect
	number int
	name   string
}

type aspect uint8

const (
	someType aspect = iota // the dummy takes only certain types
	someRank
	ofType
	ofRank
	belowType // its type extends this one
)

func typeTrait(t ir.Type) trait {
	if t.Category == ir.Record {
		return trait{aspect: ofType, name: t.Record.Name}
	}
	return trait{aspect: ofType, number: int(t.Category)<<8 | int(t.Kind)}
}

func ancestors(t ir.Type) iter.Seq[string] {
	return func(yield func(string) bool) {
		if t.Category == ir.Record {
			for r := t.Record.Parent; r != nil && yield(r.Name); r = r.Parent {
			}
		}
	}
}

type placedTrait struct {
	argumentPlace
	trait
}

// A specificIndex has, for each trait, a bit for each procedure whose dummy has it. It only rules procedures out.
type specificIndex struct {
	searches int
	with     map[placedTrait]*big.Int
}

// indexOf returns nil if the procedures are to be tried one by one.
func (c *checker) indexOf(s specifics) *specificIndex {
	if s.identity.count <= manySpecifics || c.completing > 0 {
		return nil
	}
	x := c.indexes[s.identity]
	if x == nil {
		x = &specificIndex{}
		c.indexes[s.identity] = x
	}
	if x.with != nil {
		return x
	}
	if x.searches++; x.searches <= fewSearches {
		return nil
	}
	for i := range s.identity.count {
		if p, _ := s.at(i); c.unfinished[p] != nil {
			return nil
		}
	}
	x.with = map[placedTrait]*big.Int{}
	for i := range s.identity.count {
		if p, pass := s.at(i); !c.flawed[p] {
			for position, dummy := range listedDummies(p, pass) {
				x.add(i, argumentPlace{position: position}, p, dummy)
				x.add(i, argumentPlace{keyword: dummy.Name}, p, dummy)
			}
		}
	}
	return x
}

func hasOneType(dummy *ir.Var) bool {
	return !dummy.Is(ir.Unchecked) && dummy.Type.Category != ir.Unlimited && dummy.Type.Category != ir.Procedure
}

func (x *specificIndex) add(i int, at argumentPlace, p *ir.Proc, dummy *ir.Var) {
	if !hasOneType(dummy) {
		return
	}
	traits := []trait{{aspect: someType}, typeTrait(dummy.Type)}
	for name := range ancestors(dummy.Type) {
		traits = append(traits, trait{aspect: belowType, name: name})
	}
	if dummy.Form != ir.AssumedRank && !p.Is(ir.Elemental) {
		traits = append(traits, trait{aspect: someRank}, trait{aspect: ofRank, number: dummy.Rank()})
	}
	for _, t := range traits {
		set := x.with[placedTrait{at, t}]
		if set == nil {
			set = new(big.Int)
			x.with[placedTrait{at, t}] = set
		}
		set.SetBit(set, i, 1)
	}
}

// ruleOut adds to a set the procedures that have the first trait and none of the others.
func (x *specificIndex) ruleOut(set *big.Int, at argumentPlace, first trait, others ...trait) {
	all := x.with[placedTrait{at, first}]
	if all == nil {
		return
	}
	rest := new(big.Int).Set(all)
	for _, t := range others {
		if with := x.with[placedTrait{at, t}]; with != nil {
			rest.AndNot(rest, with)
		}
	}
	set.Or(set, rest)
}

// ruleOutFor adds to a set the procedures whose dummy cannot take e, unless that has one of the traits.
func (x *specificIndex) ruleOutFor(set *big.Int, at argumentPlace, e ir.Expr, traits ...trait) {
	for name := range ancestors(e.Type()) {
		traits = append(traits, trait{aspect: ofType, name: name})
	}
	x.ruleOut(set, at, trait{aspect: someType}, append(traits, typeTrait(e.Type()))...)
	if !ir.IsAssumedRank(e) {
		x.ruleOut(set, at, trait{aspect: someRank}, trait{aspect: ofRank, number: e.Rank()})
	}
}

// maySuit yields the numbers of the procedures that may suit a call.
func (c *checker) maySuit(s specifics, site *callSite) iter.Seq[int] {
	var unsuited big.Int
	if x := c.indexOf(s); x != nil {
		for position, a := range site.args {
			at := argumentPlace{keyword: a.keyword}
			if a.keyword == "" {
				at.position = position
			}
			if !isUntypedNull(a.value) && a.value.Type().Category != ir.Procedure {
				x.ruleOutFor(&unsuited, at, a.value)
			}
		}
	}
	return outside(&unsuited, s.identity.count)
}

// rivals yields the numbers of the procedures before number i that may be hard to tell from it.
func (c *checker) rivals(s specifics, i int) iter.Seq[int] {
	var distinct big.Int
	if x := c.indexOf(s); x != nil {
		for position, dummy := range listedDummies(s.at(i)) {
			if hasOneType(dummy) {
				x.ruleOutFor(&distinct, argumentPlace{position: position}, ir.Ref(dummy.At, dummy), trait{aspect: belowType, name: typeTrait(dummy.Type).name})
			}
		}
	}
	return outside(&distinct, i)
}

// outside yields the numbers below n that are not in a set.
func outside(set *big.Int, n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		words := set.Bits()
		for i := 0; i < n; i++ {
			if w := i / bits.UintSize; w < len(words) && ^words[w] == 0 {
				i += bits.UintSize - 1
			} else if set.Bit(i) == 0 && !yield(i) {
				return
			}
		}
	}
}
