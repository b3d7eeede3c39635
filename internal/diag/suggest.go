package diag

import "iter"

// Suggest adds "did you mean" advice if one of the candidates is a likely spelling of word.
func (d *Diagnostic) Suggest(word string, candidates iter.Seq[string]) *Diagnostic {
	if best := Closest(word, candidates); best != "" {
		d.Help("did you mean '%s'?", best)
	}
	return d
}

// Closest returns the candidate of which word is most likely a misspelling, or "".
func Closest(word string, candidates iter.Seq[string]) string {
	best, bestDistance := "", min(len(word)/3, 3)+1
	for c := range candidates {
		if c == word || max(len(c)-len(word), len(word)-len(c)) > bestDistance {
			continue
		}
		// Ties go to the first in the alphabet, so the order of the candidates does not matter.
		if n := editDistance(word, c); n < bestDistance || n == bestDistance && c < best {
			best, bestDistance = c, n
		}
	}
	return best
}

// editDistance counts the insertions, deletions, changes and swaps of neighbors that turn a into b.
func editDistance(a, b string) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range len(b) {
			change := above[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
