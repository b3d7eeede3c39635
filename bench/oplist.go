package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An opList is a .ops file, whose sections start with a line such as "[setup]". It holds the lines of each.
//
//	sizes       the values of n, on one line. The variable side is its square root.
//	module      the contents of a module that all the code uses
//	arguments   one declaration of a dummy argument to a line. An operation gets those that it names.
//	variables   the declarations of the actual arguments, which have the same names
//	setup       statements that define them
//	operations  one to a line, with | between its own lines. It may use the integers i and j.
type opList map[string][]string

func parseOpList(text string) opList {
	list, section := opList{}, ""
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case line == "" || strings.HasPrefix(line, "! "):
		case strings.HasPrefix(line, "["):
			section = strings.Trim(line, "[]")
		default:
			list[section] = append(list[section], line)
		}
	}
	return list
}

func (l opList) text(section string) string { return strings.Join(l[section], "\n") }

var word = regexp.MustCompile(`\w+`)

// argumentsOf returns the names and declarations of an operation's dummy arguments.
func (l opList) argumentsOf(operation string) (names, declarations string) {
	var named []string
	for _, declaration := range l["arguments"] {
		_, entity, _ := strings.Cut(declaration, "::")
		if name := word.FindString(entity); slices.Contains(word.FindAllString(operation, -1), name) {
			named, declarations = append(named, name), declarations+declaration+"\n"
		}
	}
	return strings.Join(named, ", "), declarations
}

// procedures returns a file with a subroutine for each operation. It is compiled apart, so that no call is optimized away.
func (l opList) procedures() string {
	var b strings.Builder
	fmt.Fprintf(&b, "module context\n%s\nend module\nmodule operations\nuse context\nimplicit none\ncontains\n", l.text("module"))
	for i, operation := range l["operations"] {
		names, declarations := l.argumentsOf(operation)
		fmt.Fprintf(&b, "subroutine op%d(%s)\n%sinteger :: i, j\n%s\nend subroutine\n", i, names, declarations, strings.ReplaceAll(operation, "|", "\n"))
	}
	return b.String() + "end module\n"
}

// timer returns a program that takes an operation's number and a size, and prints the time of one call.
func (l opList) timer() string {
	var cases strings.Builder
	for i, operation := range l["operations"] {
		names, _ := l.argumentsOf(operation)
		fmt.Fprintf(&cases, "case (%d)\ndo i = 1, calls\ncall op%d(%s)\nend do\n", i, i, names)
	}
	return fmt.Sprintf(timerText, l.text("variables"), l.text("setup"), cases.String())
}

const timerText = `program timer
use operations
implicit none
%s
integer :: which, n, side, i, calls, rounds
integer(8) :: started, ended, rate
real(8) :: best
character(20) :: argument
call get_command_argument(1, argument); read (argument, *) which
call get_command_argument(2, argument); read (argument, *) n
side = nint(sqrt(real(n)))
%s
calls = 1; rounds = 0; best = huge(best)
do while (rounds < 8)
call system_clock(started, rate)
select case (which)
%send select
call system_clock(ended)
if (ended - started < rate / 1000) then
calls = 2 * calls
else
rounds = rounds + 1
best = min(best, real(ended - started, 8) / rate / calls)
end if
end do
print *, 'seconds', best
end program
`
