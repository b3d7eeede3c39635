package llvm

import "strconv"

// Forward returns a reference to a metadata node whose text is given later, to define.
func (m *Module) Forward() (ref string, define func(text string)) {
	ref = "!" + strconv.Itoa(m.numNodes)
	m.numNodes++
	return ref, func(text string) { m.metadata = expand(m.metadata, "# = #\n", []any{ref, text}) }
}
