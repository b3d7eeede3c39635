package sema

import (
	"fmt"

	"ferry/internal/diag"
)

// suggest adds "did you mean" to d if one of names is a slip or two away from wrong.
func suggest(d *diag.Diagnostic, wrong string, names []string) {
	best, least := "", (len(wrong)+1)/3+1
	if len(wrong) < 3 {
		return
	}
	for _, name := range names {
		if gap := len(name) - len(wrong); gap > least || -gap > least {
			continue
		}
		if n := editDistance(wrong, name); n > 0 && (n < least || n == least && best != "" && name < best) {
			best, least = name, n
		}
	}
	if best != "" {
		d.Text += fmt.Sprintf("; did you mean '%s'?", best)
	}
}

// editDistance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func editDistance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, old, row = old, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			row[j] = min(old[j], row[j-1], old[j-1]) + 1
			if a[i-1] == b[j-1] {
				row[j] = old[j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}

// plural returns "1 argument" or "2 arguments".
func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
