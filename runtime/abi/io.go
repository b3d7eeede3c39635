package abi

import "encoding/binary"

// An I/O statement is one call, or a few:
//
//	int32 ferry_io(const Site *site, const char *plan, int64 *words)
//
// The plan is a constant that lists the specifiers and items; the words hold
// whatever is known only at run time, in the order in which the plan uses them.
// The result is the IOSTAT value.
//
// A plan is a Statement, its Flags, and Ops up to OpEnd or OpPause. In a data
// transfer the unit is the first specifier and all specifiers precede the
// items. Word 0 belongs to the runtime, which keeps its place there while a
// statement is paused. A nonzero result means that the statement is over.

// Statement is the first byte of a plan.
type Statement byte

// The statements.
const (
	StmtRead Statement = iota
	StmtWrite
	StmtResume // more items of a paused statement
	StmtOpen
	StmtClose
	StmtInquire
	StmtRewind
	StmtBackspace
	StmtEndfile
	StmtFlush
	StmtWait
)

// Flags is the second byte of a plan.
type Flags byte

// A condition that the statement does not handle ends the program.
const (
	HandlesError Flags = 1 << iota
	HandlesEnd
	HandlesEOR
	ListDirected
	// MayLinger marks a transfer with ASYNCHRONOUS='YES' that is one call, and whose data outlast it unless they are in the words.
	MayLinger
	// Verbatim marks a transfer that is one call and one line, or part of one, with nothing to edit:
	// it has no item, or a default string under a lone A descriptor that has no other width.
	Verbatim
	// Nonadvancing stands for ADVANCE='NO' where that is a constant.
	Nonadvancing
	// Edited marks a formatted transfer that is not Verbatim. It only spares the runtime a closer look.
	Edited
)

// Op is one step of a plan.
type Op byte

// The steps, and what follows each in the plan.
const (
	OpEnd       Op = iota
	OpPause        // the statement keeps its unit until a StmtResume ends it
	OpSpecifier    // a Specifier and a datum
	OpItem         // a datum
	// OpCounted is an input section whose upper bound was read by an earlier
	// item. Its data are the bound's variable, the lower bound, and the
	// section from there to the end of its dimension.
	OpCounted
	// OpBatch runs items gathered by a loop. A word counts the words that
	// follow it; each group of them is the address of a list of Ops that ends
	// in OpEnd, and then the words of that list.
	OpBatch
	// OpObject is a namelist object, an item whose type has defined I/O, or a component of either. Its data are
	// the name and the object. After a Struct come, up to an OpEnd, an OpDefined if it has one, and then the
	// components of its first element if they can be transferred.
	OpObject
	// OpDefined takes two words: the procedure for defined I/O, and the
	// table of the object's type if the procedure's dummy is polymorphic.
	OpDefined
	// OpDefinedBindC is OpDefined for a procedure that takes its strings by descriptor.
	OpDefinedBindC
)

// Form says where a datum is. In a plan, a datum is a BaseType, a kind and a Form.
type Form byte

// The forms.
const (
	InWord       Form = iota // a word holds the value in its low bytes
	InPlan                   // a 4-byte size and the value follow in the plan
	AtAddress                // a word holds the address; for characters, another holds the length
	Adjacent                 // a contiguous array: as AtAddress, and then a word that counts the elements
	ByDescriptor             // a word holds the address of a Descriptor
)

// The IOSTAT values for the end of a file and of a record.
const (
	StatusEnd = -1
	StatusEOR = -2
)

// The preconnected units.
const (
	ErrorUnit  = 0
	InputUnit  = 5
	OutputUnit = 6
)

// Plan is a plan under construction.
type Plan []byte

// NewPlan starts the plan of a statement.
func NewPlan(stmt Statement, flags Flags) Plan { return Plan{byte(stmt), byte(flags)} }

// Statement returns what the plan begins with.
func (p Plan) Statement() Statement { return Statement(p[0]) }

// With sets more flags.
func (p Plan) With(flags Flags) Plan {
	p[1] |= byte(flags)
	return p
}

// Op appends a step.
func (p Plan) Op(op Op) Plan { return append(p, byte(op)) }

// Specifier appends the step for a specifier, whose datum must follow.
func (p Plan) Specifier(s Specifier) Plan { return append(p, byte(OpSpecifier), byte(s)) }

// Datum appends a datum that the words supply.
func (p Plan) Datum(base BaseType, kind int, form Form) Plan {
	return append(p, byte(base), byte(kind), byte(form))
}

// Text appends a constant of default character type.
func (p Plan) Text(text string) Plan {
	return append(binary.LittleEndian.AppendUint32(p.Datum(Character, 1, InPlan), uint32(len(text))), text...)
}

// Integer appends an integer constant of a kind up to 8.
func (p Plan) Integer(kind int, value int64) Plan {
	p = binary.LittleEndian.AppendUint32(p.Datum(Integer, kind, InPlan), uint32(kind))
	return binary.LittleEndian.AppendUint64(p, uint64(value))[:len(p)+kind]
}

// StorageSize returns the bytes of a number, a logical value or one character, in memory and in a file.
func StorageSize(base BaseType, kind int) int {
	if kind == 10 {
		kind = 16
	}
	if base == Complex {
		return 2 * kind
	}
	return kind
}
