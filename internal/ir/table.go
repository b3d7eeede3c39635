package ir

// Table lists the generated procedures of a type whose table a file needs.
type Table struct {
	For     Type
	Helpers [NumHelpers]*Proc
}

// Helper is a procedure that is generated for each derived type. Its first argument is the address of one object.
type Helper int

// The helpers.
const (
	// Initialize gives default values, and leaves allocatables unallocated.
	Initialize Helper = iota
	// Unshare follows a copy of an object's bytes, and gives it its own copy of each allocatable.
	Unshare
	// Destroy deallocates the allocatables, after finalizing if its second argument is true.
	Destroy
	// DestroyArray is Destroy for an array of any rank, which it takes by descriptor.
	DestroyArray
	NumHelpers
)

// Slot returns the number under which a Dispatch finds the helper.
func (h Helper) Slot() int { return int(h - NumHelpers) }

// ReturnsCell reports whether a function hands its result back in a pointer or allocatable. It also
// allocates a result whose size the caller cannot know.
func (p *Proc) ReturnsCell() bool {
	r := p.Result
	return r != nil && (r.IsIndirect() || r.Shape().Size() == Unknown ||
		r.Type.Category == Character && r.Type.Len == Unknown && !r.Is(AssumedLen))
}

// ReturnsValue reports whether a function's result is a scalar value, which an expression can use at the loop level.
func (p *Proc) ReturnsValue() bool {
	return p.Result != nil && p.Result.Type.IsValue() && p.Result.Rank() == 0 && !p.Result.IsIndirect()
}

// ResultCell returns a variable that can receive the result of a function that ReturnsCell.
func (p *Proc) ResultCell() *Var {
	r := p.Result
	cell := &Var{Name: r.Name, At: r.At, Type: r.Type, Dims: make([]Dim, r.Rank()), Attrs: Synthetic | r.Attrs&(IsPointer|Contiguous)}
	if !r.Is(IsPointer) {
		cell.Attrs |= Allocatable
	}
	if r.Rank() > 0 {
		cell.Form = Deferred
	}
	if r.Type.Category == Character && r.Type.Len == Unknown {
		cell.Attrs |= DeferredLen
	}
	return cell
}

// InRegisters reports whether a dummy of p is passed as C passes a value. For any other VALUE dummy, the caller passes a copy.
func (p *Proc) InRegisters(dummy *Var) bool {
	t := dummy.Type
	return dummy.Is(ByValue) && !dummy.Is(Optional) && dummy.Rank() == 0 && !t.HasAllocatables() &&
		(t.Category != Character || t.Len == 1)
}
