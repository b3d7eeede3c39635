package randomprogram

import (
	"fmt"
	"strings"
)

// phrase is a character expression with its value.
type phrase struct{ text, value string }

// texts holds the values of the character variables.
type texts struct {
	line, grown string
	words       [wordCount]string
}

const lineLength, wordLength, wordCount = 12, 5, 4

func padded(value string, length int) string { return fmt.Sprintf("%-*s", length, value)[:length] }

func (w *writer) literal() phrase {
	letters := make([]byte, w.IntN(7))
	for i := range letters {
		letters[i] = "abcd  "[w.IntN(6)]
	}
	return phrase{"'" + string(letters) + "'", string(letters)}
}

// substring returns a part of a variable, which may be empty, and where that starts.
func (w *writer) substring(name, value string) (part phrase, start int) {
	start = w.IntN(len(value) + 1)
	end := start + w.IntN(len(value)-start+1)
	return phrase{fmt.Sprintf("%s(%s:%s)", name, w.number(start+1), w.number(end)), value[start:end]}, start
}

func (w *writer) phrase(depth int) phrase {
	if depth == 0 {
		i := w.IntN(wordCount)
		ofLine, _ := w.substring("line", w.texts.line)
		ofGrown, _ := w.substring("grown", w.texts.grown)
		return pick(w, w.literal(), ofLine, ofGrown, phrase{"words(" + w.number(i+1) + ")", w.texts.words[i]})
	}
	a, b, times := w.phrase(depth-1), w.phrase(depth-1), w.IntN(3)
	trimmed := strings.TrimRight(a.value, " ")
	return pick(w,
		phrase{a.text + "//" + b.text, a.value + b.value},
		phrase{"trim(" + a.text + ")", trimmed},
		phrase{"adjustl(" + a.text + ")", padded(strings.TrimLeft(a.value, " "), len(a.value))},
		phrase{"adjustr(" + a.text + ")", fmt.Sprintf("%*s", len(a.value), trimmed)},
		phrase{"repeat(" + a.text + ", " + w.number(times) + ")", strings.Repeat(a.value, times)},
		phrase{"bracketed(" + a.text + ")", "<" + a.value + ">"},
	)
}

func (w *writer) textStatement() {
	t, from := &w.texts, w.phrase(w.IntN(4))
	switch w.IntN(3) {
	case 0:
		to, start := w.substring("line", t.line)
		w.line("%s = %s", to.text, from.text)
		t.line = t.line[:start] + padded(from.value, len(to.value)) + t.line[start+len(to.value):]
	case 1:
		if len(from.value) > lineLength { // a subscript must stay within k
			from = w.literal()
		}
		w.line("grown = %s", from.text)
		t.grown = from.value
	default:
		to, first := w.subscript(1, wordCount, 3)
		source, second := w.subscript(1, wordCount, 3)
		start := w.IntN(wordLength)
		// In w(3:1:-1) = w(2:4)//'dd', gfortran stores the longer values in a temporary of the left side's length.
		for w.plain && len(from.value) > start {
			from = w.phrase(w.IntN(3))
		}
		w.line("words(%s) = words(%s)(%s:)//%s", to, source, w.number(start+1), from.text)
		before := t.words
		for i, place := range first {
			t.words[place] = padded(before[second[i]][start:]+from.value, wordLength)
		}
	}
	w.check("texts", "line, words, grown, '%s%s%s|'", t.line, strings.Join(t.words[:], ""), t.grown)
}
