// Package gpulink joins the GPU code of the files of a program.
//
// It takes the Objects that package gpu made, each with LLVM definitions and a graph of calls. It reports
// the faults that device code can reach, each with a chain of calls. If there are none, it gives
// one LLVM module of just what the kernels need, in which no symbol of the program is undefined.
package gpulink

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/source"
)

// An Object is the GPU's side of one source file.
type Object struct {
	File  string
	Archs []Arch
	Nodes []*Node
	Types []Type
	// Pointees are the procedures that the file passes or points at, on the host or not.
	Pointees []Pointee
	Text     string
	// Library marks Ferry's own code, whose lines mean nothing to the user.
	Library bool
}

// A Node is a procedure or a compute construct.
type Node struct {
	Symbol    string
	Root      bool // it is device code whether or not anything calls it
	HostOnly  bool
	Generated bool   // the compiler wrote it
	Signature string // of a procedure
	Calls     []Call
	Faults    []Fault
	Needs     []Need
	Construct *Construct // nil for a procedure
	Joint     *Joint     // nil unless it has the form that gpuname.JointPrefix names
}

// A Joint is the form of a procedure that all the threads of a block call together.
type Joint struct{ BlockBytes int64 }

// A Construct is what the link must know of a compute construct.
type Construct struct {
	At         Place
	Kernels    []string
	ParamBytes int64
	BlockBytes int64 // the most of a block's own memory that one of its kernels takes
	OpenMP     bool
	// Provides has the names of the Needs that it passes itself.
	Provides []string
}

// A Need is the use of a variable that only a compute construct can supply. Unless that
// Provides it or it has a Lender, which abi.Loan describes, it is a fault.
type Need struct {
	Name, Lender string
	FactBytes    int64
	Changes      bool
	Fault
}

// A Pointee is a procedure, with its gpuname.Entry.
type Pointee struct {
	Slot
	Entry     string
	Signature string // as its interface here has it, which is all that is known of a function of C
}

// A Place is a position in a source file. Its Span means something only while that file is compiled.
type Place struct {
	Position source.Position
	Span     source.Span `json:"-"`
}

// A Call is of a procedure, of a gpuname.Dispatcher, or of whatever a pointer with
// the signature after gpuname.CalleePrefix may lead to. The empty one stands for any.
type Call struct {
	Symbol, Name string
	At           Place
}

// A Fault is an operation that a GPU cannot do.
type Fault struct {
	At         Place
	Text, Help string
}

// A Type has the procedures of a derived type's table: its helpers, and then its bindings.
type Type struct {
	Symbol, Parent string
	Slots          []Slot
}

// A Slot is a procedure of a Type, or is empty.
type Slot struct{ Symbol, Name string }

// header starts each encoded Object. Its number changes whenever the encoding or the code's conventions do.
const header = "ferry-gpu-3 "

// Encode returns o as one line of plain characters. The linker joins those of all objects.
func (o *Object) Encode() []byte {
	var packed bytes.Buffer
	// Nothing here can fail: the level is valid, the type has no interfaces, and the writer is memory.
	zipper, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_ = json.NewEncoder(zipper).Encode(o)
	_ = zipper.Close()
	return append(base64.StdEncoding.AppendEncode([]byte(header), packed.Bytes()), '\n')
}

// Embedded returns LLVM text that puts o in the host's object file.
func (o *Object) Embedded() []byte {
	return fmt.Appendf(nil, "module asm \".pushsection %s,\\22\\22,@progbits\"\nmodule asm \".ascii \\22%s\\5Cn\\22\"\nmodule asm \".popsection\"\n",
		gpuname.Section, bytes.TrimSpace(o.Encode()))
}

// Decode reads the lines that Encode wrote.
func Decode(text []byte) (objects []*Object, err error) {
	for line := range bytes.Lines(text) {
		rest, ok := bytes.CutPrefix(line, []byte(header))
		o := new(Object)
		if !ok || json.NewDecoder(flate.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(rest)))).Decode(o) != nil {
			return nil, errors.New("an input's GPU code is damaged, or is from another version of Ferry\n      help: compile it again")
		}
		objects = append(objects, o)
	}
	return objects, nil
}
