package ir

import (
	"fmt"
	"strconv"
	"strings"
)

// Format returns e as Print writes it. e may be nil.
func Format(e Expr) string { return newNamer().expr(e) }

func (n *namer) expr(e Expr) string {
	switch e := e.(type) {
	case nil:
		return ""
	case *IntConst, *RealConst, *ComplexConst, *LogicalConst, *CharConst, *Null:
		return constantText(e)
	case *ArrayConst:
		return "[" + n.list(e.Elems) + "]"
	case *VarRef:
		return n.variable(e.Var)
	case *Component:
		return n.expr(e.Base) + "%" + e.Field.Name
	case *Index:
		return n.expr(e.Base) + "(" + n.subscripts(e.Subs) + ")"
	case *Substring:
		return n.expr(e.Base) + "(" + n.expr(e.From) + ":" + n.expr(e.To) + ")"
	case *Part:
		if e.Imaginary {
			return n.operand(e.Base) + "%im"
		}
		return n.operand(e.Base) + "%re"
	case *Deref:
		return n.call("deref<"+e.Of.String()+">", e.Address, e.Len)
	case *Operation:
		return n.operation(e)
	case *Intrinsic:
		return n.call(e.Name, e.Args...)
	case *Call:
		return n.call(n.expr(e.Callee), e.Args...)
	case *Maybe:
		return n.call("maybe", e.Present, e.Arg)
	case *ProcRef:
		return e.Proc.Name
	case *Dispatch:
		return fmt.Sprintf("%s%%binding<%d>", n.expr(e.Object), e.Slot)
	case *ArrayValue:
		return "[" + n.list(e.Items) + "]" + n.clause("len", e.Len)
	case *ImpliedDo:
		return "(" + n.list(e.Items) + ", " + n.loopRange(Range{e.Var, e.From, e.To, e.Step}) + ")"
	case *RecordValue:
		return n.call(e.Of.Record.Name, e.Fields...)
	case *Query:
		return n.call(e.What.String(), e.Object, e.Dim)
	case *TypeTable:
		return "table<" + e.For.String() + ">"
	case *Site:
		return "site"
	default:
		return fmt.Sprintf("%T", e)
	}
}

// constantText shows the kind of a number unless it is the default.
func constantText(e Expr) string {
	suffix := ""
	if kind := e.Type().Kind; kind != 4 {
		suffix = fmt.Sprintf("_%d", kind)
	}
	switch e := e.(type) {
	case *IntConst:
		if e.Wide != nil {
			return e.Wide.String() + suffix
		}
		return strconv.FormatInt(e.Value, 10) + suffix
	case *RealConst:
		return realText(e) + suffix
	case *ComplexConst:
		return "(" + constantText(e.Re) + ", " + constantText(e.Im) + ")"
	case *LogicalConst:
		return "." + strconv.FormatBool(e.Value) + "." + suffix
	case *CharConst:
		if e.Of.Kind != 1 {
			return fmt.Sprintf("%d_%q", e.Of.Kind, e.Value)
		}
		return strconv.Quote(e.Value)
	default:
		return "null()"
	}
}

func realText(c *RealConst) string {
	text := strconv.FormatFloat(c.Value, 'g', -1, 64)
	if c.Wide != nil {
		text = c.Wide.Text('g', -1)
	} else if c.Of.Kind == 4 {
		text = strconv.FormatFloat(c.Value, 'g', -1, 32)
	}
	if !strings.ContainsAny(text, ".eIN") {
		text += ".0"
	}
	return text
}

// list writes an absent item as a dash.
func (n *namer) list(items []Expr) string {
	texts := make([]string, len(items))
	for i, item := range items {
		if texts[i] = n.expr(item); item == nil {
			texts[i] = "-"
		}
	}
	return strings.Join(texts, ", ")
}

func (n *namer) call(name string, args ...Expr) string {
	for len(args) > 0 && args[len(args)-1] == nil {
		args = args[:len(args)-1]
	}
	return name + "(" + n.list(args) + ")"
}

// clause returns " name(e)", or nothing if e is nil.
func (n *namer) clause(name string, e Expr) string {
	if e == nil {
		return ""
	}
	return " " + n.call(name, e)
}

func (n *namer) subscripts(subs []Subscript) string {
	texts := make([]string, len(subs))
	for i, s := range subs {
		switch {
		case s.Index != nil:
			texts[i] = n.expr(s.Index)
		case s.Step != nil:
			texts[i] = n.expr(s.From) + ":" + n.expr(s.To) + ":" + n.expr(s.Step)
		default:
			texts[i] = n.expr(s.From) + ":" + n.expr(s.To)
		}
	}
	return strings.Join(texts, ", ")
}

func (n *namer) loopRange(r Range) string {
	return n.variable(r.Var) + " = " + n.limits(r.From, r.To, r.Step)
}

func (n *namer) limits(from, to, step Expr) string {
	if step == nil {
		return n.list([]Expr{from, to})
	}
	return n.list([]Expr{from, to, step})
}

func isInfix(e *Operation) bool {
	first := e.Op.String()
	return len(e.Args) == 2 && first != "" && (first[0] < 'a' || first[0] > 'z')
}

func (n *namer) operation(e *Operation) string {
	name := e.Op.String()
	switch {
	case e.Op == Math:
		name = e.Name
	case e.Op == Convert || e.Op == Bitcast:
		name += "<" + e.Of.String() + ">"
	case e.Regroup:
		name += "~"
	}
	if isInfix(e) {
		return n.operand(e.Args[0]) + " " + name + " " + n.operand(e.Args[1])
	}
	return n.call(name, e.Args...)
}

// operand brackets a nested operator, so that a reader needs no rules of precedence.
func (n *namer) operand(e Expr) string {
	if op, ok := e.(*Operation); ok && isInfix(op) {
		return "(" + n.expr(e) + ")"
	}
	return n.expr(e)
}
