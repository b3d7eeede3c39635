package sema

import (
	"fmt"
	"slices"

	"ferry/internal/diag"
)

// suggest adds "did you mean" to d if one of names is a slip or two away from wrong.
func suggest(d *diag.Diagnostic, wrong string, names []string) {
	if best := diag.Closest(wrong, slices.Values(names)); best != "" {
		d.Text += fmt.Sprintf("; did you mean '%s'?", best)
	}
}

// plural returns "1 argument" or "2 arguments".
func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
