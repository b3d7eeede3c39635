package ir

import (
	"fmt"
	"strings"

	"ferry/runtime/abi"
)

func (p *printer) stmt(s Stmt) {
	if text := p.simple(s); text != "" {
		p.line("%s", text)
		return
	}
	switch s := s.(type) {
	case *Block:
		p.construct("block", "", s.Body)
	case *Defer:
		p.construct("defer", "", s.Body)
	case *Associate:
		p.construct("associate", " "+p.declaration(s.Var)+" => "+p.expr(s.Selector), s.Body)
	case *If:
		p.branches("if", s.Cond, s.Then, s.Else)
	case *Masked:
		p.branches("where", s.Mask, s.Then, s.Else)
	case *Switch:
		p.selectCase(s)
	case *Do:
		p.construct("do", " "+p.expr(s.Var)+" = "+p.limits(s.From, s.To, s.Step), s.Body)
	case *While:
		p.construct("do", p.clause("while", s.Cond), s.Body)
	case *Forall:
		p.construct("forall", p.ranges(s.Ranges)+p.clause("mask", s.Mask), s.Body)
	case *Data:
		p.data(s)
	case *Directive:
		p.directive(s)
	default:
		p.parallel(s)
	}
}

// simple returns the text of a statement that takes one line, or "".
func (p *printer) simple(s Stmt) string {
	switch s := s.(type) {
	case *Declare:
		return p.declaration(s.Var)
	case *Rebind:
		return "rebind " + p.variable(s.Var) + " to " + p.expr(s.Address)
	case *Label:
		return p.label(s) + ":"
	case *Goto:
		return "goto " + p.label(s.To)
	case *CallStmt:
		return "call " + p.expr(s.Call) + p.clause("result", s.Result)
	case *Assign:
		return p.expr(s.To) + " = " + p.expr(s.From)
	case *PointAt:
		return p.expr(s.Pointer) + p.dims(Explicit, s.Bounds) + " => " + p.expr(s.Target)
	case *Allocate:
		return p.allocate(s)
	case *Deallocate:
		return "deallocate " + p.expr(s.Object) + p.clause("stat", s.Stat) + p.clause("errmsg", s.Message)
	case *MoveAlloc:
		return "call " + p.call("move_alloc", s.From, s.To)
	case *IO:
		return p.inputOutput(s)
	case *Barrier:
		return "barrier"
	case *Fence:
		return "fence" + word(s.Streams, "streams")
	case *Stream:
		return "stream " + p.expr(s.To) + p.clause("from", s.From) + p.clause("done", s.Done)
	case *Move:
		return "move " + p.expr(s.To) + p.clause("from", s.From) + p.clause("count", s.Count) + p.clause("done", s.Done)
	case *Prefetch:
		return "prefetch " + p.expr(s.Element) + p.clause("bytes", I64(s.Bytes))
	case *Atomic:
		return "atomic " + p.expr(s.Target) + p.clause("old", s.Old) + p.clause("store", s.Value) + word(s.Sequential, "seq_cst") + word(s.OnlyReleases, "releases")
	default:
		return ""
	}
}

func word(present bool, text string) string {
	if present {
		return " " + text
	}
	return ""
}

func (p *printer) allocate(s *Allocate) string {
	return "allocate" + word(s.Of.Category != NoType, s.Of.String()+" ::") + " " +
		p.expr(s.Object) + p.dims(Explicit, s.Bounds) + p.clause("len", s.Len) + p.clause("source", s.Source) +
		p.clause("mold", s.Mold) + p.clause("stat", s.Stat) + p.clause("errmsg", s.Message)
}

func (p *printer) inputOutput(s *IO) string {
	text := s.Verb + word(s.ListDirected, "list_directed")
	for _, spec := range s.Specs {
		text += p.clause(spec.Name, spec.Value)
	}
	if s.Namelist != nil {
		text += " nml(" + s.Namelist.Name + ")"
		for _, object := range s.Namelist.Objects {
			text += " " + object.Name + "=" + p.expr(object.Value)
		}
	}
	for i, to := range []*Label{s.Err, s.End, s.Eor} {
		if to != nil {
			text += " " + [...]string{"err", "end", "eor"}[i] + "(" + p.label(to) + ")"
		}
	}
	return text + word(len(s.Items) > 0, ":: "+p.list(s.Items))
}

func (p *printer) branches(keyword string, cond Expr, then, otherwise []Stmt) {
	p.line("%s (%s)", keyword, p.expr(cond))
	p.body(then)
	for len(otherwise) == 1 {
		next, ok := otherwise[0].(*If)
		if !ok {
			break
		}
		p.line("else if (%s)", p.expr(next.Cond))
		p.body(next.Then)
		otherwise = next.Else
	}
	if len(otherwise) > 0 {
		p.line("else")
		p.body(otherwise)
	}
	p.line("end %s", keyword)
}

func (p *printer) selectCase(s *Switch) {
	p.line("select (%s)", p.expr(s.Value))
	for _, c := range s.Cases {
		subs := make([]Subscript, len(c.Ranges))
		for i, r := range c.Ranges {
			if subs[i] = (Subscript{From: r.Low, To: r.High}); r.Low == r.High {
				subs[i] = Subscript{Index: r.Low}
			}
		}
		p.line("case (%s)", p.subscripts(subs))
		p.body(c.Body)
	}
	if len(s.Default) > 0 {
		p.line("case default")
		p.body(s.Default)
	}
	p.line("end select")
}

func (p *printer) ranges(rs []Range) string {
	text := ""
	for _, r := range rs {
		text += " (" + p.loopRange(r) + ")"
	}
	return text
}

var (
	levelNames     = []flagName[Level]{{AcrossTeams, "teams"}, {AcrossThreads, "threads"}, {AcrossLanes, "lanes"}}
	scheduleNames  = [...]string{Static: "static", Dynamic: "dynamic", Guided: "guided", FromEnvironment: "runtime"}
	exclusionNames = [...]string{InTurn: "in_turn", InOrder: "ordered", Critical: "critical", Single: "single", Chosen: "masked", Leading: "leading", AtStart: "at_start", AsTask: "task"}
	actionNames    = [...]string{
		MapAround: "data", Offload: "offload", UseDevice: "use_device",
		Enter: "enter_data", Exit: "exit_data", Update: "update", ListItems: "list_items", DeclareStatic: "declare",
	}
	mapFlagNames = []flagName[abi.MapFlags]{
		{abi.MapTo, "to"}, {abi.MapFrom, "from"}, {abi.MapAlways, "always"}, {abi.MapPresent, "present"},
		{abi.MapNoCreate, "no_create"}, {abi.MapIfPresent, "if_present"}, {abi.MapImplicit, "implicit"},
		{abi.MapDelete, "delete"}, {abi.MapAttachOnly, "attach_only"}, {abi.MapDeep, "deep"}, {abi.MapOpenMP, "openmp"},
		{abi.MapMember, "member"}, {abi.MapDescriptor, "descriptor"}, {abi.MapMapper, "mapper"},
		{abi.MapNamedMapper, "named_mapper"}, {abi.MapAllocation, "allocation"}, {abi.MapZero, "zero"},
	}
)

func across(levels Level) string {
	return word(levels != 0, "across("+strings.Join(spell(levels, levelNames), ", ")+")")
}

func (p *printer) parallel(s Stmt) {
	switch s := s.(type) {
	case *Loop:
		p.construct("loop", p.ranges(s.Ranges)+word(s.Concurrent, "concurrent")+word(s.Independent, "independent")+
			across(s.Levels)+word(s.Schedule != Static, scheduleNames[s.Schedule])+p.clause("chunk", s.Chunk)+p.clause("team_chunk", s.TeamChunk)+
			word(s.Nonmonotonic, "nonmonotonic")+word(s.Ordered, "ordered")+p.clause("last", s.Last)+p.clause("stride", s.Sweep.Stride)+word(s.Sweep.Reversible, "reversible"), s.Body)
	case *Teams:
		p.construct("teams", p.clause("count", s.Count)+word(s.Spread, "spread"), s.Body)
	case *Parallel:
		p.construct("parallel", p.clause("threads", s.Threads)+p.clause("if", s.If)+word(s.Elastic, "elastic"), s.Body)
	case *Reduce:
		p.construct("reduce", across(s.Across)+p.reductions(s.Items), s.Body)
	case *Scan:
		p.line("scan%s", p.ranges(s.Ranges)+word(s.Exclusive, "exclusive")+across(s.Levels)+p.reductions(s.Items)+p.clause("last", s.Last))
		p.body(s.Input)
		p.line("cut")
		p.body(s.Output)
		p.line("end scan")
	case *Pipeline:
		var links string
		for _, link := range s.Links {
			links += fmt.Sprintf(" (margin %d, lag %d)", link.Margin, link.Lag)
		}
		p.construct("pipeline", links+word(s.Reversible, "reversible"), s.Body)
	case *Workshare:
		p.construct("workshare", "", s.Body)
	case *Exclusive:
		p.construct(exclusionNames[s.Kind], across(s.Across)+word(s.Name != "", s.Name)+p.clause("filter", s.Filter), s.Body)
	case *Outline:
		p.construct("outline", p.outlineClauses(s), s.Body)
	default:
		p.line("%T", s)
		s.parts(Visitor{List: func(l *[]Stmt) { p.body(*l) }})
	}
}

func (p *printer) reductions(items []Reduction) (text string) {
	for _, item := range items {
		operator := item.Op.String()
		if item.Combiner != nil {
			operator = item.Combiner.Name
		}
		text += fmt.Sprintf(" (%s: %s into %s)", operator, p.variable(item.Private), p.expr(item.Shared))
	}
	return text
}

func (p *printer) outlineClauses(s *Outline) string {
	text := word(s.Inline, "inline") + word(s.Piece, "piece") + word(s.Rare, "rare")
	if f := s.Fork; f != nil {
		text += " fork(" + p.variable(f.Thread) + " of " + p.variable(f.Threads) + ")" + p.clause("if", f.If) + p.clause("board", f.Board)
	}
	captures := make([]string, len(s.Captures))
	for i, c := range s.Captures {
		captures[i] = p.variable(c.Var) + word(c.Copy, "copy") + word(c.NoAlias, "noalias") + word(c.TryUnitStride, "unit_stride")
	}
	return text + word(len(captures) > 0, "captures("+strings.Join(captures, ", ")+")")
}

func (p *printer) data(s *Data) {
	text := p.clause("if", s.If)
	if !IsInt(s.Device, int64(abi.DefaultACCDevice)) && !IsInt(s.Device, int64(abi.DefaultOMPDevice)) {
		text += p.clause("device", s.Device)
	}
	p.line("%s%s", actionNames[s.Action], text)
	for _, item := range s.Items {
		text := p.expr(item.Object) + p.clause("attach", item.Attach)
		if item.Binds != nil {
			text += " binds(" + p.variable(item.Binds) + ")"
		}
		p.line("  map(%s) %s", strings.Join(spell(item.Flags, mapFlagNames), ", "), text)
	}
	if s.Action <= UseDevice {
		p.body(s.Body)
		p.line("end %s", actionNames[s.Action])
	}
}

func (p *printer) directive(s *Directive) {
	text := word(s.Name != "", "("+s.Name+")")
	for _, c := range s.Clauses {
		inside := strings.Join(c.Modifiers, " ") + word(c.Keyword != "", c.Keyword) + word(c.Op != 0, c.Op.String()+":") +
			word(len(c.Args) > 0, p.list(c.Args)) + word(c.Value != nil, ": "+p.expr(c.Value))
		if text += " " + c.Kind.String(); inside != "" {
			text += "(" + strings.TrimSpace(inside) + ")"
		}
	}
	p.line("%s%s", s.Def, text)
	if len(s.Body) > 0 {
		p.body(s.Body)
		p.line("end %s", s.Def.Name)
	}
}
