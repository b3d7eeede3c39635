package threads

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ferry/internal/ir"
)

// A machine runs integer IR, and keeps the arguments of each call. True is 1.
type machine struct {
	values map[*ir.Var]int64
	calls  [][]int64
}

func (m *machine) run(list []ir.Stmt) {
	for _, s := range list {
		switch s := s.(type) {
		case *ir.Block:
			m.run(s.Body)
		case *ir.Assign:
			m.values[ir.Root(s.To)] = m.eval(s.From)
		case *ir.If:
			if m.eval(s.Cond) != 0 {
				m.run(s.Then)
			}
		case *ir.While:
			for m.eval(s.Cond) != 0 {
				m.run(s.Body)
			}
		case *ir.Loop:
			m.loop(s.Ranges, s.Body)
		case *ir.CallStmt:
			m.calls = append(m.calls, m.evalAll(s.Call.Args))
		}
	}
}

func (m *machine) loop(ranges []ir.Range, body []ir.Stmt) {
	if len(ranges) == 0 {
		m.run(body)
		return
	}
	r := ranges[0]
	for i, to, step := m.eval(r.From), m.eval(r.To), m.eval(r.Step); (to-i)*step >= 0; i += step {
		m.values[r.Var] = i
		m.loop(ranges[1:], body)
	}
}

func (m *machine) evalAll(es []ir.Expr) (values []int64) {
	for _, e := range es {
		values = append(values, m.eval(e))
	}
	return values
}

func (m *machine) eval(e ir.Expr) int64 {
	truth := map[bool]int64{true: 1}
	switch e := e.(type) {
	case *ir.IntConst:
		return e.Value
	case *ir.LogicalConst:
		return truth[e.Value]
	case *ir.VarRef:
		return m.values[e.Var]
	case *ir.Operation:
		x := append(m.evalAll(e.Args), 1)
		a, b := x[0], x[1]
		switch e.Op {
		case ir.Div:
			return a / b
		case ir.Rem:
			return a % b
		default:
			return map[ir.Op]int64{
				ir.Convert: a, ir.Add: a + b, ir.Sub: a - b, ir.Mul: a * b, ir.Min: min(a, b), ir.Max: max(a, b),
				ir.Less: truth[a < b], ir.Equal: truth[a == b], ir.Greater: truth[a > b], ir.GreaterEqual: truth[a >= b],
			}[e.Op]
		}
	default:
		panic("cannot evaluate " + ir.Format(e))
	}
}

func drawLoop(t *rapid.T, last *ir.Var) *ir.Loop {
	s := &ir.Loop{Last: ref(last), Levels: rapid.SampledFrom([]ir.Level{ir.AcrossTeams, ir.AcrossThreads, ir.AcrossTeams | ir.AcrossThreads}).Draw(t, "levels")}
	var indices []ir.Expr
	for range rapid.IntRange(1, 4).Draw(t, "depth") {
		from, trips := rapid.Int64Range(-5, 5).Draw(t, "from"), rapid.SampledFrom([]int64{3, 2, 1, 7, 5, 4, 0, -2}).Draw(t, "trips")
		step := rapid.SampledFrom([]int64{1, -1, 2, -3}).Draw(t, "step")
		index := ir.Temp("i", ir.Int32)
		s.Ranges = append(s.Ranges, ir.Range{Var: index, From: i32(from), To: i32(from + (trips-1)*step), Step: i32(step)})
		indices = append(indices, ref(index))
	}
	if chunk := rapid.Int64Range(0, 9).Draw(t, "chunk"); chunk > 0 {
		s.Chunk = i32(chunk)
	}
	s.Body = []ir.Stmt{ir.RuntimeStmt(nowhere, "visit", indices...)}
	return s
}

func TestStaticSchedulesRunEachIterationOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		last, team, thread := ir.Temp("last", ir.Bool), ir.Temp("team", ir.Int32), ir.Temp("thread", ir.Int32)
		s := drawLoop(t, last)
		serial := machine{values: map[*ir.Var]int64{}}
		serial.loop(s.Ranges, s.Body)
		size := func(level ir.Level) int64 {
			if s.Levels&level == 0 {
				return 1
			}
			return rapid.Int64Range(1, 7).Draw(t, "size")
		}
		teams, threads := size(ir.AcrossTeams), size(ir.AcrossThreads)
		shared := place{teams: &crew{number: ref(team), size: i32(teams)}, threads: &crew{number: ref(thread), size: i32(threads)}}.loop(s)
		var all [][]int64
		for member := range teams * threads {
			m := machine{values: map[*ir.Var]int64{team: member / threads, thread: member % threads}}
			m.run([]ir.Stmt{shared})
			ranLast := len(m.calls) > 0 && slices.Equal(m.calls[len(m.calls)-1], serial.calls[len(serial.calls)-1])
			if ranLast != (m.values[last] != 0) {
				t.Fatalf("member %d ran %v, and last is %d", member, m.calls, m.values[last])
			}
			all = append(all, m.calls...)
		}
		if s.Chunk != nil {
			slices.SortFunc(all, slices.Compare)
			slices.SortFunc(serial.calls, slices.Compare)
		}
		if !slices.EqualFunc(all, serial.calls, slices.Equal) {
			t.Fatalf("got %v, want %v", all, serial.calls)
		}
	})
}
