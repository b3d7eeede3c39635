package cpp

import (
	"strconv"
	"strings"

	"ferry/internal/source"
)

// maxConditionDepth bounds the nesting of an #if expression.
const maxConditionDepth = 1000

// binaryOperators lists C's operators, each before any that is a prefix of it, and Fortran's spellings of some.
var binaryOperators = [...]struct {
	spelling, meaning string
	precedence        int
}{
	{"||", "||", 1}, {".or.", "||", 1}, {"&&", "&&", 2}, {".and.", "&&", 2},
	{"|", "|", 3}, {"^", "^", 4}, {"&", "&", 5},
	{"==", "==", 6}, {"!=", "!=", 6}, {"/=", "!=", 6},
	{"<<", "<<", 8}, {">>", ">>", 8},
	{"<=", "<=", 7}, {">=", ">=", 7}, {"<", "<", 7}, {">", ">", 7},
	{"+", "+", 9}, {"-", "-", 9}, {"*", "*", 10}, {"/", "/", 10}, {"%", "%", 10},
}

// evaluator computes an #if expression in 64-bit integers.
type evaluator struct {
	s       string
	i       int
	depth   int
	unused  int // how many enclosing operators ignore this operand
	problem string
}

func (r *Reader) evaluate(t text, directive source.Span) bool {
	e := expansion{r: r, inputs: []input{{text: t}}, condition: true}
	e.run()
	v := evaluator{s: string(e.out.bytes)}
	value := v.conditional()
	if v.i = skipBlanks(v.s, v.i); v.i < len(v.s) {
		v.fail("expected an operator")
	}
	if v.problem != "" {
		r.Fail(directive.To(t.span()), "%s in this condition", v.problem)
	}
	return value != 0
}

func (v *evaluator) fail(problem string) int64 {
	if v.problem == "" {
		v.problem = problem
	}
	v.i = len(v.s)
	return 0
}

func (v *evaluator) accept(token string) bool {
	v.i = skipBlanks(v.s, v.i)
	if len(v.s)-v.i < len(token) || !strings.EqualFold(v.s[v.i:v.i+len(token)], token) {
		return false
	}
	v.i += len(token)
	return true
}

// nested parses an operand one level down. If its value is ignored, it may divide by zero.
func (v *evaluator) nested(ignored bool, parse func() int64) int64 {
	if v.depth++; v.depth > maxConditionDepth {
		return v.fail("too much nesting")
	}
	v.unused += int(truth(ignored))
	x := parse()
	v.unused -= int(truth(ignored))
	v.depth--
	return x
}

func (v *evaluator) conditional() int64 {
	x := v.binary(1)
	if !v.accept("?") {
		return x
	}
	then := v.nested(x == 0, v.conditional)
	if !v.accept(":") {
		return v.fail("expected ':'")
	}
	if otherwise := v.nested(x != 0, v.conditional); x == 0 {
		return otherwise
	}
	return then
}

func (v *evaluator) binary(lowest int) int64 {
	x := v.nested(false, v.unary)
	for {
		start := v.i
		op, precedence := v.operator()
		if precedence < lowest {
			v.i = start
			return x
		}
		y := v.nested(op == "&&" && x == 0 || op == "||" && x != 0, func() int64 { return v.binary(precedence + 1) })
		x = v.apply(op, x, y)
	}
}

func (v *evaluator) operator() (meaning string, precedence int) {
	for _, op := range binaryOperators {
		if v.accept(op.spelling) {
			return op.meaning, op.precedence
		}
	}
	return "", 0
}

func (v *evaluator) apply(op string, x, y int64) int64 {
	switch op {
	case "||":
		return truth(x != 0 || y != 0)
	case "&&":
		return truth(x != 0 && y != 0)
	case "|":
		return x | y
	case "^":
		return x ^ y
	case "&":
		return x & y
	case "<<":
		return x << uint64(y)
	case ">>":
		return x >> uint64(y)
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "/", "%":
		return v.divide(op, x, y)
	case "!=":
		return truth(x != y)
	}
	return truth(x < y && op[0] == '<' || x > y && op[0] == '>' || x == y && op[len(op)-1] == '=')
}

func (v *evaluator) divide(op string, x, y int64) int64 {
	switch {
	case y == 0 && v.unused > 0:
		return 0
	case y == 0:
		return v.fail("division by zero")
	case op == "/":
		return x / y
	}
	return x % y
}

func (v *evaluator) unary() int64 {
	switch {
	case v.accept("!"), v.accept(".not."):
		return truth(v.nested(false, v.unary) == 0)
	case v.accept("-"):
		return -v.nested(false, v.unary)
	case v.accept("+"):
		return v.nested(false, v.unary)
	case v.accept("~"):
		return ^v.nested(false, v.unary)
	case v.accept("("):
		x := v.conditional()
		if !v.accept(")") {
			return v.fail("expected ')'")
		}
		return x
	}
	return v.atom()
}

func (v *evaluator) atom() int64 {
	if rest := v.s[v.i:]; len(rest) >= 3 && rest[0] == '\'' && rest[2] == '\'' {
		v.i += 3
		return int64(rest[1])
	}
	word := v.s[v.i:wordEnd(v.s, v.i)]
	v.i += len(word)
	switch {
	case word == "":
		return v.fail("expected a value")
	case !isDigit(word[0]):
		return 0 // a name that is no macro
	}
	x, err := strconv.ParseUint(strings.TrimRight(word, "uUlL"), 0, 64)
	if err != nil {
		return v.fail(word + " is not an integer")
	}
	return int64(x)
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
