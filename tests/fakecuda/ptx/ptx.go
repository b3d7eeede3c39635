// Package ptx parses the PTX that LLVM writes.
//
// It takes the text of one module and gives its variables and functions. Names
// inside a function are resolved to their declarations. What an instruction
// means is left to package machine.
package ptx

import "fmt"

// A Module is one PTX file.
type Module struct {
	Target    int // 80 for sm_80
	Variables []*Variable
	Functions []*Function // definitions only
	Aliases   map[string]string
}

// A Variable is a register, a parameter, or storage in a state space.
type Variable struct {
	Name        string
	Space       string // reg, param, local, shared, const or global
	Extern      bool
	Elem        int // the bytes of one element
	Size, Align int
	Init        []Operand
}

// A Function is a kernel or a device function.
type Function struct {
	Name            string
	Kernel          bool
	Params, Results []*Variable
	Locals          []*Variable // what the body declares, but for registers
	MaxThreads      int         // from .maxntid, or 0
	RequiredBlock   []int       // from .reqntid
	Body            []Instruction
}

// An Instruction is an opcode with its modifiers: ld.global.f64 is "ld" with "global" and "f64".
type Instruction struct {
	Line      int
	Guard     *Operand
	Opcode    string
	Modifiers []string
	Operands  []Operand
}

// A Kind is a form of operand.
type Kind int

// The forms of operand.
const (
	Integer Kind = iota // Value
	Single              // the bits of Value
	Double              // the bits of Value
	Name                // Variable or Label if the function declares it, plus Value
	Address             // [List[0]]
	Vector              // {List}, or p|q
	Group               // (List)
)

// An Operand is an argument of an instruction, or an element of an initializer.
type Operand struct {
	Kind     Kind
	Value    uint64
	Name     string
	Variable *Variable
	Label    *Label
	Negated  bool
	Generic  bool   // generic(Name)
	Mask     uint64 // as in 0xFF00(Name), which picks one byte of an address
	List     []Operand
}

// A Label is a place in a function's body, or a list of branch targets.
type Label struct {
	Index   int
	Targets []Operand
}

// An Error is a fault in the text.
type Error struct {
	Line int
	Text string
}

func (e *Error) Error() string { return fmt.Sprintf("PTX line %d: %s", e.Line, e.Text) }

// Fail abandons the work that Catch guards.
func Fail(line int, format string, args ...any) { panic(&Error{line, fmt.Sprintf(format, args...)}) }

// Catch, when deferred, stores the error of a call to Fail.
func Catch(err *error) {
	switch e := recover().(type) {
	case nil:
	case *Error:
		*err = e
	default:
		panic(e)
	}
}
