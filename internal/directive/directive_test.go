package directive

import (
	"slices"
	"strings"
	"testing"
)

func TestNamesAreTheirLeaves(t *testing.T) {
	for i := range directives {
		d := &directives[i]
		var words []string
		for _, leaf := range d.Leaves {
			words = append(words, leaf.String())
			for _, c := range leaf.Clauses() {
				if found, _ := LookupClause(d, c.String()); found != c {
					t.Errorf("%s: the clause %s is not found by its name", d, c)
				}
			}
		}
		if strings.Join(words, " ") != strings.TrimPrefix(d.Name, "begin ") || Lookup(d.Model, d.Name) != d {
			t.Errorf("%s has the leaves %q", d, words)
		}
	}
}

func TestEveryClauseHasADirective(t *testing.T) {
	for k := range clauses {
		if !slices.ContainsFunc(directives[:], func(d Directive) bool { return d.Allows(ClauseKind(k)) }) {
			t.Errorf("no directive allows %s", ClauseKind(k))
		}
	}
}

func TestNowaitNeedsTargetToPassParallel(t *testing.T) {
	for name, want := range map[string]bool{"do": true, "parallel do": false, "target parallel do": true} {
		if got := Lookup(OpenMP, name).Allows(OMPNowait); got != want {
			t.Errorf("nowait on %s: got %v", name, got)
		}
	}
}
