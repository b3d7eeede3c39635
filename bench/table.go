package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// table prints Markdown a row at a time. It holds the width of each column, so that the text lines up too.
type table []int

func startTable(title string, headings ...string) table {
	t := table{32}
	var rules []string
	for _, heading := range headings {
		width := max(utf8.RuneCountInString(heading), 7)
		t, rules = append(t, width), append(rules, strings.Repeat("-", width-1)+":")
	}
	fmt.Println()
	t.row(title, headings...)
	t.row(strings.Repeat("-", t[0]), rules...)
	return t
}

func (t table) row(title string, cells ...string) {
	line := fmt.Sprintf("| %-*s |", t[0], title)
	for i, cell := range cells {
		line += fmt.Sprintf(" %*s |", t[i+1], cell)
	}
	fmt.Println(line)
}

// missing stands for the figure of a build that failed.
const missing = "–"

func seconds(t float64) string {
	if t == failed {
		return missing
	}
	return fmt.Sprintf("%.3f", t)
}

func ratio(factor float64) string { return fmt.Sprintf("%.2f", factor) }

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// names returns the heading of each compiler's column.
func (m *method) names() []string {
	names := []string{"Ferry"}
	for _, command := range m.compilers[1:] {
		names = append(names, filepath.Base(command[0]))
	}
	return names
}
