package directive

import "slices"

// ClauseKind identifies a clause. The two models never share one.
type ClauseKind uint8

// Def returns the clause's row. The caller must not change it.
func (k ClauseKind) Def() *Clause { return &clauses[k] }

func (k ClauseKind) String() string { return clauses[k].Name }

// Clause describes how a clause is written.
type Clause struct {
	Model      Model
	Name       string
	Aliases    []string
	Form       Form
	Optional   bool     // the parentheses may be left out
	Repeatable bool     // in OpenACC any clause may also recur after device_type
	Modifiers  []string // the words allowed as modifiers
	Keywords   []string // the words allowed as the keyword
}

// Form is the syntax inside a clause's parentheses. Each comment names the fields of ast.Clause that it fills.
type Form uint8

// The forms. Unless the comment says otherwise, Modifiers come first and end with a colon.
const (
	FormNone       Form = iota
	FormExpr            // one of Args
	FormExprs           // Args; an asterisk is an ast.Star
	FormVars            // Args: variables, sections and /common/ names. A map type is a modifier.
	FormKeyword         // Keyword
	FormReduction       // Modifiers, Operator: Args
	FormTagged          // gang(num:n, static:*): the value of the first listed modifier, tagged or not, is in Args; others are Modifiers with one argument
	FormWait            // Args are the queues; devnum is a modifier with one argument
	FormIf              // one of Args; the directive's name is a modifier
	FormSchedule        // Keyword, and the chunk size in Args
	FormDefaultmap      // Keyword is the behavior; the category is a modifier
	FormDepend          // the dependence type is a modifier; Args are locators, or the vector of a sink
	FormLinear          // Args; val, ref, uval and step(n) are modifiers however they were written
	FormAligned         // Args; the alignment is the modifier "alignment" with one argument
	FormAllocate        // Args; allocator(a) and align(n) are modifiers however they were written
	FormBounds          // num_teams(lo:hi): hi is in Args; lo is the modifier "lower" with one argument
	FormStmt            // Stmt
	FormDirectives      // each directive named is a modifier
	FormMatch           // Selectors
	FormWhen            // Selectors: Variant
	FormVariant         // Variant
)

// LookupClause returns the clause that name means on d, whether or not d allows it.
func LookupClause(d *Directive, name string) (ClauseKind, bool) {
	switch {
	case name == "self" && d.Has(LeafACCUpdate):
		return ACCHost, true
	case name == "default" && d.Has(LeafOMPMetadirective):
		return OMPOtherwise, true
	}
	for k := range clauses {
		if c := &clauses[k]; c.Model == d.Model && (c.Name == name || slices.Contains(c.Aliases, name)) {
			return ClauseKind(k), true
		}
	}
	return 0, false
}

// ModifierTakesValue reports whether the modifier is followed by one expression in parentheses.
func ModifierTakesValue(name string) bool {
	return slices.Contains([]string{"mapper", "step", "allocator", "align", "memspace", "traits"}, name)
}
