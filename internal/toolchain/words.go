package toolchain

import (
	"errors"
	"strings"
)

const blanks = " \t\r\n\v\f"

// SplitWords splits a command line as GCC splits a response file: at white space,
// except within quotes or after a backslash.
func SplitWords(text string) ([]string, error) {
	var (
		words  []string
		word   []byte
		inWord bool
		quote  byte
	)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
			word, inWord = append(word, text[i]), true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote != 0 || strings.IndexByte(blanks, c) < 0:
			word, inWord = append(word, c), true
		case inWord:
			words, word, inWord = append(words, string(word)), word[:0], false
		}
	}
	if quote != 0 {
		return nil, errors.New("a quote is not closed")
	}
	if inWord {
		words = append(words, string(word))
	}
	return words, nil
}

// JoinWords is the inverse of SplitWords. A shell reads its result in the same way.
func JoinWords(words []string) string {
	quoted := make([]string, len(words))
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`")
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, blanks+"\\\"'`$&|;<>()*?[]{}#~!") {
			word = `"` + escaper.Replace(word) + `"`
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}
