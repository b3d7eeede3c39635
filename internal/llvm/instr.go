package llvm

// Binary emits a two-operand instruction such as "add nsw".
func (f *Func) Binary(op string, a, b Value) Value { return f.Emit(a.Type, "# #, $", op, a, b) }

// Add adds 64-bit integers that do not overflow.
func (f *Func) Add(a, b Value) Value {
	switch {
	case a.known && b.known:
		return Word(a.n + b.n)
	case a.Is(0):
		return b
	case b.Is(0):
		return a
	}
	return f.Binary("add nsw", a, b)
}

// Sub subtracts 64-bit integers that do not overflow.
func (f *Func) Sub(a, b Value) Value {
	if b.known {
		return f.Add(a, Word(-b.n))
	}
	return f.Binary("sub nsw", a, b)
}

// Mul multiplies 64-bit integers that do not overflow.
func (f *Func) Mul(a, b Value) Value {
	switch {
	case a.known && b.known:
		return Word(a.n * b.n)
	case a.Is(0), b.Is(1):
		return a
	case b.Is(0), a.Is(1):
		return b
	}
	return f.Binary("mul nsw", a, b)
}

// Div divides 64-bit integers.
func (f *Func) Div(a, b Value) Value {
	switch {
	case b.Is(1):
		return a
	case a.known && b.known && b.n != 0:
		return Word(a.n / b.n)
	}
	return f.Binary("sdiv", a, b)
}

// Max returns the greater of two signed integers.
func (f *Func) Max(a, b Value) Value {
	if a.known && b.known {
		return Int(a.Type, max(a.n, b.n))
	}
	return f.extreme("smax.", "sgt", a, b)
}

// Min returns the lesser of two signed integers.
func (f *Func) Min(a, b Value) Value {
	if a.known && b.known {
		return Int(a.Type, min(a.n, b.n))
	}
	return f.extreme("smin.", "slt", a, b)
}

func (f *Func) extreme(intrinsic, beats string, a, b Value) Value {
	if f.Module.Unoptimized {
		return f.Select(f.Compare(beats, a, b), a, b)
	}
	return f.Intrinsic(intrinsic+a.Type.Suffix(), a.Type, a, b)
}

// Compare compares integers or pointers.
func (f *Func) Compare(predicate string, a, b Value) Value {
	if a.known && b.known {
		switch predicate {
		case "eq":
			return Bool(a.n == b.n)
		case "ne":
			return Bool(a.n != b.n)
		case "sle":
			return Bool(a.n <= b.n)
		}
	}
	return f.Emit(a.Type.Of(I1), "icmp # #, $", predicate, a, b)
}

// And combines two conditions.
func (f *Func) And(a, b Value) Value {
	switch {
	case a.Is(1), b.Is(0):
		return b
	case b.Is(1), a.Is(0):
		return a
	}
	return f.Binary("and", a, b)
}

// Or combines two conditions.
func (f *Func) Or(a, b Value) Value {
	switch {
	case a.Is(0), b.Is(1):
		return b
	case b.Is(0), a.Is(1):
		return a
	}
	return f.Binary("or", a, b)
}

// Select picks one of two values that are both computed.
func (f *Func) Select(cond, a, b Value) Value {
	switch {
	case cond.Is(1):
		return a
	case cond.Is(0):
		return b
	}
	return f.Emit(a.Type, "select #, #, #", cond, a, b)
}

// Cast emits a conversion such as "sext", unless v has the type already.
func (f *Func) Cast(op string, v Value, to Type) Value {
	switch {
	case v.Type == to:
		return v
	case v.known && (op == "sext" || op == "zext" && v.n >= 0):
		return Int(to, v.n)
	}
	return f.Emit(to, "# # to #", op, v, to)
}

// Offset returns the address that is some bytes past p. A constant integer may stand for p.
func (f *Func) Offset(p, bytes Value) Value {
	switch {
	case bytes.Is(0):
		return p
	case p.known:
		return f.Add(p, bytes)
	}
	return f.Emit(Ptr, "getelementptr inbounds i8, #, #", p, bytes)
}

// OffsetTwice is Offset by the sum of two steps, the first of which may leave p's object.
func (f *Func) OffsetTwice(p, first, second Value) Value {
	if p.known || first.Is(0) || second.Is(0) {
		return f.Offset(p, f.Add(first, second))
	}
	const step = "getelementptr nusw i8, #, #"
	return f.Emit(Ptr, step, f.Emit(Ptr, step, p, first), second)
}

// Load reads a naturally aligned value at a constant offset from p.
func (f *Func) Load(t Type, p Value, offset int64) Value {
	return f.Emit(t, "load #, #", t, f.Offset(p, Word(offset)))
}

// Store writes a naturally aligned value at a constant offset from p.
func (f *Func) Store(v, p Value, offset int64) { f.Do("store #, #", v, f.Offset(p, Word(offset))) }

// Call calls a function. Attrs follow the arguments.
func (f *Func) Call(result Type, callee Value, args []Value, attrs string) Value {
	if result == Void {
		f.Do("call void $(#) #", callee, Join(args), attrs)
		return Value{}
	}
	return f.Emit(result, "call # $(#) #", result, callee, Join(args), attrs)
}

// CallC declares and calls a function of a library.
func (f *Func) CallC(name string, result Type, args ...Value) Value {
	return f.Call(result, f.Module.Declare(name, result, args, "nounwind"), args, "")
}

// Intrinsic calls llvm.NAME.
func (f *Func) Intrinsic(name string, result Type, args ...Value) Value {
	return f.Call(result, f.Module.Declare("llvm."+name, result, args, ""), args, "")
}

// Prefetch asks for the line some bytes past p to be brought to the second cache.
func (f *Func) Prefetch(p Value, bytes int64) {
	const read, secondCache, data = 0, 2, 1
	line := f.Emit(Ptr, "getelementptr i8, #, #", p, Word(bytes))
	f.Intrinsic("prefetch.p0", Void, line, Int(I32, read), Int(I32, secondCache), Int(I32, data))
}

// Move copies bytes that may overlap.
func (f *Func) Move(to, from, bytes Value) {
	switch {
	case bytes.Is(0):
	case f.Module.Unoptimized:
		f.CallC("memmove", Ptr, to, from, bytes)
	default:
		f.Intrinsic("memmove.p0.p0.i64", Void, to, from, bytes, Bool(false))
	}
}

// Fill sets bytes to one value.
func (f *Func) Fill(to Value, value byte, bytes Value) {
	if !bytes.Is(0) {
		f.Intrinsic("memset.p0.i64", Void, to, Int(I8, int64(value)), bytes, Bool(false))
	}
}

// Pair returns a structure of two values of one type. Extract gives them back with no instruction,
// so the structure is usually dead, which spares LLVM's slow selection of instructions.
func (f *Func) Pair(first, second Value) Value {
	t := "{" + first.Type + ", " + first.Type + "}"
	pair := Value{Type: t, Name: "{" + first.String() + ", " + second.String() + "}"}
	if first.IsLocal() || second.IsLocal() {
		pair = f.Emit(t, "insertvalue #, #, 1", f.Emit(t, "insertvalue # poison, #, 0", t, first), second)
	}
	f.pairs[pair.Name] = [2]Value{first, second}
	return pair
}

// Extract returns a member of a structure.
func (f *Func) Extract(t Type, aggregate Value, index int64) Value {
	if members, ok := f.pairs[aggregate.Name]; ok {
		return members[index]
	}
	return f.Emit(t, "extractvalue #, #", aggregate, index)
}
