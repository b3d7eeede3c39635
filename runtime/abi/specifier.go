package abi

import "strings"

// Specifier is a keyword of an I/O statement that the runtime acts on.
// Generated code deals with IOSTAT=, ERR=, END= and EOR= itself.
type Specifier byte

// The specifiers.
const (
	SpecUnit Specifier = iota
	SpecFmt
	SpecNml // the name of the group
	SpecIOMsg
	SpecAccess
	SpecAction
	SpecAdvance
	SpecAsynchronous
	SpecBlank
	SpecConvert
	SpecDecimal
	SpecDelim
	SpecDirect
	SpecEncoding
	SpecExist
	SpecFile
	SpecForm
	SpecFormatted
	SpecID
	SpecName
	SpecNamed
	SpecNewUnit
	SpecNextRec
	SpecNumber
	SpecOpened
	SpecPad
	SpecPending
	SpecPos
	SpecPosition
	SpecRead
	SpecReadWrite
	SpecRec
	SpecRecl
	SpecRound
	SpecSequential
	SpecSign
	SpecSize
	SpecStatus
	SpecStream
	SpecUnformatted
	SpecWrite
	SpecifierCount
)

var specifierNames = [SpecifierCount]string{
	"UNIT", "FMT", "NML", "IOMSG", "ACCESS", "ACTION", "ADVANCE", "ASYNCHRONOUS", "BLANK", "CONVERT",
	"DECIMAL", "DELIM", "DIRECT", "ENCODING", "EXIST", "FILE", "FORM", "FORMATTED", "ID",
	"NAME", "NAMED", "NEWUNIT", "NEXTREC", "NUMBER", "OPENED", "PAD", "PENDING", "POS", "POSITION",
	"READ", "READWRITE", "REC", "RECL", "ROUND", "SEQUENTIAL", "SIGN", "SIZE", "STATUS", "STREAM",
	"UNFORMATTED", "WRITE",
}

func (s Specifier) String() string { return specifierNames[s] }

// SpecifierNamed finds a specifier by its keyword, in any letter case.
func SpecifierNamed(keyword string) (Specifier, bool) {
	for s, name := range specifierNames {
		if strings.EqualFold(name, keyword) {
			return Specifier(s), true
		}
	}
	return 0, false
}

// IsResult reports whether a statement defines the specifier's variable.
func (s Specifier) IsResult(stmt Statement) bool {
	switch {
	case stmt == StmtInquire:
		return s != SpecUnit && s != SpecFile && s != SpecID
	case s == SpecID:
		return stmt != StmtWait
	}
	return s == SpecIOMsg || s == SpecSize || s == SpecNewUnit
}
