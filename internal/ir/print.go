package ir

import (
	"fmt"
	"io"
	"strings"
)

// Print writes u in a notation close to Fortran. Variables or labels that share a name are told apart by a suffix, as in i#2.
func Print(w io.Writer, u *Unit) error {
	p := printer{namer: newNamer()}
	for _, v := range u.Vars {
		p.line("%s", p.declaration(v))
	}
	for _, area := range u.Areas {
		p.line("area /%s/, %d bytes", area.LinkName, area.Size)
		p.indented(func() {
			for _, v := range area.Members {
				p.line("%s", p.declaration(v))
			}
		})
	}
	// A host and its internal procedures share variables, and so names.
	namers := map[*Proc]*namer{}
	for _, proc := range u.Procs {
		host := proc
		for host.Host != nil {
			host = host.Host
		}
		if namers[host] == nil {
			namers[host] = newNamer()
		}
		p.namer = namers[host]
		p.proc(proc)
	}
	_, err := io.WriteString(w, p.out.String())
	return err
}

// FormatBody returns statements as Print writes them.
func FormatBody(list []Stmt) string {
	p := printer{namer: newNamer()}
	p.stmts(list)
	return p.out.String()
}

type printer struct {
	*namer
	out   strings.Builder
	depth int
}

func (p *printer) line(format string, args ...any) {
	p.out.WriteString(strings.Repeat("  ", p.depth))
	fmt.Fprintf(&p.out, format, args...)
	p.out.WriteByte('\n')
}

func (p *printer) indented(write func()) {
	p.depth++
	write()
	p.depth--
}

func (p *printer) stmts(list []Stmt) {
	for _, s := range list {
		p.stmt(s)
	}
}

func (p *printer) body(list []Stmt) { p.indented(func() { p.stmts(list) }) }

// construct writes a heading that starts with word, a body and an end.
func (p *printer) construct(word, rest string, body []Stmt) {
	p.line("%s%s", word, rest)
	p.body(body)
	p.line("end %s", word)
}

// A flagName is the spelling of one bit of a set.
type flagName[T ~uint8 | ~uint16 | ~uint32 | ~int64] struct {
	bit  T
	name string
}

func spell[T ~uint8 | ~uint16 | ~uint32 | ~int64](set T, table []flagName[T]) []string {
	var words []string
	for _, f := range table {
		if set&f.bit == f.bit {
			words = append(words, f.name)
			set &^= f.bit
		}
	}
	return words
}

var procAttrNames = []flagName[ProcAttr]{
	{Pure, "pure"}, {Elemental, "elemental"}, {Recursive, "recursive"}, {BindC, "bind(c)"}, {NoReturn, "noreturn"},
	{DeviceRoutine, "device"}, {GangRoutine, "gang"}, {LaneRoutine, "lanes"},
	{HostOnly, "host"}, {Startup, "startup"}, {Generated, "generated"},
}

var attrNames = []flagName[Attr]{
	{Allocatable, "allocatable"}, {IsPointer, "pointer"}, {Target, "target"}, {Optional, "optional"}, {ByValue, "value"},
	{IntentIn | IntentOut, "intent(inout)"}, {IntentIn, "intent(in)"}, {IntentOut, "intent(out)"},
	{Contiguous, "contiguous"}, {Volatile, "volatile"}, {Asynchronous, "asynchronous"}, {DeferredLen, "deferred_len"},
	{ThreadLocal, "threadprivate"}, {Shared, "shared"}, {OnDevice, "device"}, {MirrorsAllocation, "mirrored"}, {Linked, "link"},
}

func (p *printer) proc(proc *Proc) {
	word, result := "subroutine", ""
	if proc.Is(Main) {
		word = "program"
	}
	params := make([]string, len(proc.Params))
	for i, v := range proc.Params {
		params[i] = p.variable(v)
	}
	if proc.Result != nil {
		word, result = "function", " result("+p.variable(proc.Result)+")"
	}
	if p.out.Len() > 0 {
		p.line("")
	}
	prefix := strings.Join(append(spell(proc.Attrs, procAttrNames), word), " ")
	p.line("%s %s(%s)%s name(%q)", prefix, proc.Name, strings.Join(params, ", "), result, proc.LinkName)
	p.body(proc.Body)
	p.line("end %s", word)
}

func (p *printer) declaration(v *Var) string {
	words := append([]string{v.Type.String()}, spell(v.Attrs, attrNames)...)
	if v.Len != nil {
		words = append(words, "len("+p.expr(v.Len)+")")
	}
	switch v.Storage {
	case Saved:
		words = append(words, "save")
	case Global:
		words = append(words, fmt.Sprintf("name(%q)", v.LinkName))
	case Constant:
		words = append(words, "parameter")
	case InArea:
		words = append(words, fmt.Sprintf("offset(%d)", v.Offset))
	default:
	}
	text := strings.Join(words, ", ") + " :: " + p.variable(v) + p.dims(v.Form, v.Dims)
	if v.Init != nil {
		text += " = " + p.expr(v.Init)
	}
	return text
}

func (p *printer) dims(form Form, dims []Dim) string {
	if form == AssumedRank {
		return "(..)"
	}
	if len(dims) == 0 {
		return ""
	}
	texts := make([]string, len(dims))
	for i, d := range dims {
		lower, upper := p.expr(d.Lower), p.expr(d.Upper)
		if d.Upper == nil && form == AssumedSize {
			upper = "*"
		}
		if texts[i] = upper; lower != "" || upper == "" {
			texts[i] = lower + ":" + upper
		}
	}
	return "(" + strings.Join(texts, ", ") + ")"
}

// A namer gives each variable and label a name of its own.
type namer struct {
	names map[any]string
	taken map[string]int
}

func newNamer() *namer { return &namer{map[any]string{}, map[string]int{}} }

func (n *namer) unique(key any, name string) string {
	if known, ok := n.names[key]; ok {
		return known
	}
	n.taken[name]++
	if count := n.taken[name]; count > 1 || name == "" {
		name = fmt.Sprintf("%s#%d", name, count)
	}
	n.names[key] = name
	return name
}

func (n *namer) variable(v *Var) string {
	switch {
	case v == nil:
		return "*"
	case v.Storage == Global && v.LinkName != "":
		return n.unique(v.LinkName, v.Name)
	}
	return n.unique(v, v.Name)
}

func (n *namer) label(l *Label) string {
	if l == nil {
		return "?"
	}
	return n.unique(l, "."+l.Name)
}
