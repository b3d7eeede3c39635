package sema

import (
	"cmp"
	"slices"
	"strings"

	"ferry/internal/ast"
	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// A procedure is compiled once for every device, so where it runs is a question for run time.
func onHost(at source.Span) ir.Expr {
	call := ir.Runtime(at, "ferry_omp_is_initial_device_", ir.Int32)
	return ir.Binary(ir.NotEqual, call, ir.Int(ir.Int32, 0))
}

// allOf returns a and then b, either of which may be nil for true.
func allOf(a, b ir.Expr) ir.Expr {
	if a == nil || b == nil {
		return firstSet(a, b)
	}
	if known, ok := b.(*ir.LogicalConst); ok {
		a, b = known, a
	}
	return ir.Pick(a, b, ir.Truth(false))
}

func isTruth(e ir.Expr, value bool) bool {
	known, ok := e.(*ir.LogicalConst)
	return ok && known.Value == value || e == nil && value
}

// These list what each trait that takes names is on the CPU, and on a GPU.
var (
	cpuTraits = map[string][]string{
		"kind": {"any", "cpu"}, "arch": {"x86", "x86_64"}, "isa": {"sse", "sse2"}, "vendor": {"ferry", "unknown"}, "extension": nil,
	}
	gpuTraits = map[string][]string{"kind": {"any", "gpu"}, "arch": {"nvptx", "nvptx64"}, "vendor": {"ferry", "unknown"}}
)

var (
	deviceTraits    = []string{"kind", "arch", "isa"} // by rising score (OpenMP 5.2 7.3)
	constructTraits = []string{"target", "teams", "parallel", "do", "simd", "dispatch"}
	requirements    = []string{"unified_address", "unified_shared_memory", "reverse_offload", "dynamic_allocators"}
)

// selector evaluates a context selector, but for the constructs around its place of use.
func (c *checker) selector(traits []*ast.Trait) (s ir.Selector) {
	for _, trait := range traits {
		set, name := trait.Set.Text, trait.Name.Text
		rank := slices.Index(deviceTraits, name)
		switch {
		case set == "construct" && slices.Contains(constructTraits, name):
			s.Constructs = append(s.Constructs, name)
		case strings.HasSuffix(set, "device") && rank >= 0:
			s.DeviceScore += 1 << rank
			s.Condition = allOf(s.Condition, c.namesHold(trait, traits))
		case set == "target_device" && name == "device_num":
		case set == "implementation" && (name == "vendor" || name == "extension" || name == "requires" || name == "atomic_default_mem_order"):
			s.Condition = allOf(s.Condition, c.namesHold(trait, traits))
		case set == "implementation" && slices.Contains(requirements, name):
			s.Condition = allOf(s.Condition, ir.Truth(c.requires(name)))
		case set == "user" && name == "condition" && len(trait.Properties) == 1:
			s.Condition = allOf(s.Condition, c.convert(ir.Bool, c.scalar(trait.Properties[0], ir.Logical, "the condition")))
		default:
			c.log.Error(trait.Span(), "'%s' is not a trait of the %s set, or has the wrong arguments", name, set)
		}
		if s.Traits++; trait.Score != nil {
			score, _ := c.constantInt(trait.Score, "a score")
			s.Score += score
		}
	}
	return s
}

// namesHold returns whether every name that a trait lists is true of the device or of Ferry.
func (c *checker) namesHold(trait *ast.Trait, all []*ast.Trait) (cond ir.Expr) {
	for _, property := range trait.Properties {
		var word string
		switch property := property.(type) {
		case *ast.Name:
			word = property.Text
		case *ast.StringLit:
			word = strings.ToLower(property.Value)
		default:
			c.log.Error(property.Span(), "a name or a string is needed here")
		}
		_, listed := cpuTraits[trait.Name.Text]
		switch isKind := trait.Name.Text == "kind"; {
		case isKind && word == "host":
			cond = allOf(cond, c.isHost(trait, all))
		case isKind && word == "nohost":
			cond = allOf(cond, ir.Negate(c.isHost(trait, all)))
		case listed:
			cond = allOf(cond, c.processorHas(word, trait, all))
		default:
			cond = allOf(cond, ir.Truth(c.requires(word)))
		}
	}
	return cond
}

// processorHas tests a name that may hold on only one of the CPU and a GPU.
// The same GPU code serves every architecture asked for, so it has an isa only if there is one.
func (c *checker) processorHas(word string, trait *ast.Trait, all []*ast.Trait) ir.Expr {
	name, archs := trait.Name.Text, c.opts.GPUArchs
	onCPU := slices.Contains(cpuTraits[name], word)
	onGPU := slices.Contains(gpuTraits[name], word) || name == "isa" && slices.Equal(archs, []string{word})
	if onCPU == onGPU || len(archs) == 0 {
		return ir.Truth(onCPU)
	}
	areGPUs := ir.Binary(ir.NotEqual, ir.Runtime(trait.Span(), "ferry_omp_devices_are_gpus_", ir.Int32), ir.Int(ir.Int32, 0))
	isGPU := allOf(ir.Negate(c.isHost(trait, all)), areGPUs)
	if onCPU {
		return ir.Negate(isGPU)
	}
	return isGPU
}

// isHost tests the running device, or for the target_device set the one that its device_num trait names.
func (c *checker) isHost(trait *ast.Trait, all []*ast.Trait) ir.Expr {
	at := trait.Span()
	if trait.Set.Text == "device" {
		return onHost(at)
	}
	var number ir.Expr = ir.Runtime(at, "omp_get_default_device", ir.Int32)
	for _, other := range all {
		if other.Name.Text == "device_num" && len(other.Properties) == 1 {
			number = firstSet(c.convert(ir.Int32, c.clauseValue("device_num", other.Properties[0], ir.Integer)), number)
		}
	}
	return ir.Negate(ir.Binary(ir.UnsignedLess, number, ir.Runtime(at, "ferry_omp_get_num_devices_", ir.Int32)))
}

// candidate is a variant whose selector may hold here.
type candidate struct {
	index         int
	cond          ir.Expr // nil if it always does
	score, traits int64
}

// candidates returns those of the selectors that may hold among some constructs, best first, up to one that surely does.
func (c *checker) candidates(at source.Span, selectors []ir.Selector, constructs []directive.Leaf) (list []candidate) {
	// A device routine is in a target region whenever it runs on a device.
	mayBeInTarget := c.unit.proc != nil && c.unit.proc.Is(ir.DeviceRoutine) && !slices.Contains(constructs, directive.LeafOMPTarget)
	for i, s := range selectors {
		option, wanted := candidate{i, s.Condition, s.Score + s.DeviceScore<<len(constructs), s.Traits}, s.Constructs
		for place, leaf := range slices.Backward(constructs) {
			if last := len(wanted) - 1; last >= 0 && wanted[last] == leaf.String() {
				wanted, option.score = wanted[:last], option.score+1<<place
			}
		}
		if mayBeInTarget && slices.Equal(wanted, []string{"target"}) {
			wanted, option.cond = nil, allOf(option.cond, ir.Negate(onHost(at)))
		}
		if len(wanted) == 0 && !isTruth(option.cond, false) {
			list = append(list, option)
		}
	}
	slices.SortStableFunc(list, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.traits, a.traits))
	})
	if sure := slices.IndexFunc(list, func(o candidate) bool { return isTruth(o.cond, true) }); sure >= 0 {
		list, list[sure].cond = list[:sure+1], nil
	}
	return list
}
