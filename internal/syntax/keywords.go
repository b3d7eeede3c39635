package syntax

import (
	"ferry/internal/ast"
	"ferry/internal/diag"
)

// stmtKeyword is the start of a statement.
type stmtKeyword struct {
	words   string
	kind    stmtKind
	variant uint8    // the ast.AttrKind, ast.IOKind or ast.ImageKind
	since   diag.Std // set if Fortran 95 lacks the statement
}

// keywords is indexed by first letter. A keyword comes before any that is a prefix of it.
var keywords = ['z' + 1][]stmtKeyword{
	'a': {
		{words: "abstract interface", kind: kAbstractInterface, since: diag.F2003},
		{words: "allocatable", kind: kAttr, variant: uint8(ast.AttrAllocatable)},
		{words: "allocate", kind: kAllocate},
		{words: "assign", kind: kAssign},
		{words: "associate", kind: kAssociate, since: diag.F2003},
		{words: "asynchronous", kind: kAttr, variant: uint8(ast.AttrAsynchronous), since: diag.F2003},
		{words: "automatic", kind: kAttr, variant: uint8(ast.AttrAutomatic)},
	},
	'b': {
		{words: "backspace", kind: kIO, variant: uint8(ast.IOBackspace)},
		{words: "bind", kind: kAttr, variant: uint8(ast.AttrBind), since: diag.F2003},
		{words: "block data", kind: kBlockData},
		{words: "block", kind: kBlock, since: diag.F2008},
		{words: "byte", kind: kTypeDecl},
	},
	'c': {
		{words: "call", kind: kCall},
		{words: "case", kind: kCase},
		{words: "change team", kind: kChangeTeam, since: diag.F2018},
		{words: "character", kind: kTypeDecl},
		{words: "class", kind: kClass, since: diag.F2003},
		{words: "close", kind: kIO, variant: uint8(ast.IOClose)},
		{words: "codimension", kind: kAttr, variant: uint8(ast.AttrCodimension), since: diag.F2008},
		{words: "common", kind: kCommon},
		{words: "complex", kind: kTypeDecl},
		{words: "contains", kind: kContains},
		{words: "contiguous", kind: kAttr, variant: uint8(ast.AttrContiguous), since: diag.F2008},
		{words: "continue", kind: kContinue},
		{words: "critical", kind: kCritical, since: diag.F2008},
		{words: "cycle", kind: kCycle},
	},
	'd': {
		{words: "data", kind: kData},
		{words: "deallocate", kind: kDeallocate},
		{words: "dimension", kind: kAttr, variant: uint8(ast.AttrDimension)},
		{words: "double complex", kind: kTypeDecl},
		{words: "double precision", kind: kTypeDecl},
		{words: "do", kind: kDo},
	},
	'e': {
		{words: "elemental", kind: kProcedure},
		{words: "else if", kind: kElseIf},
		{words: "else where", kind: kElseWhere},
		{words: "else", kind: kElse},
		{words: "end file", kind: kIO, variant: uint8(ast.IOEndfile)},
		{words: "end", kind: kEnd},
		{words: "entry", kind: kEntry},
		{words: "enumeration type", kind: kUnsupported},
		{words: "enumerator", kind: kEnumerator, since: diag.F2003},
		{words: "enum", kind: kEnum, since: diag.F2003},
		{words: "equivalence", kind: kEquivalence},
		{words: "error stop", kind: kErrorStop, since: diag.F2008},
		{words: "event post", kind: kImage, variant: uint8(ast.EventPost), since: diag.F2018},
		{words: "event wait", kind: kImage, variant: uint8(ast.EventWait), since: diag.F2018},
		{words: "exit", kind: kExit},
		{words: "external", kind: kAttr, variant: uint8(ast.AttrExternal)},
	},
	'f': {
		{words: "fail image", kind: kImage, variant: uint8(ast.FailImage), since: diag.F2018},
		{words: "final", kind: kFinal, since: diag.F2003},
		{words: "flush", kind: kIO, variant: uint8(ast.IOFlush), since: diag.F2003},
		{words: "forall", kind: kForall},
		{words: "format", kind: kFormat},
		{words: "form team", kind: kImage, variant: uint8(ast.FormTeam), since: diag.F2018},
		{words: "function", kind: kProcedure},
	},
	'g': {
		{words: "generic", kind: kGeneric, since: diag.F2003},
		{words: "go to", kind: kGoto},
	},
	'i': {
		{words: "if", kind: kIf},
		{words: "implicit", kind: kImplicit},
		{words: "import", kind: kImport, since: diag.F2003},
		{words: "impure", kind: kProcedure},
		{words: "inquire", kind: kIO, variant: uint8(ast.IOInquire)},
		{words: "integer", kind: kTypeDecl},
		{words: "intent", kind: kAttr, variant: uint8(ast.AttrIntent)},
		{words: "interface", kind: kInterface},
		{words: "intrinsic", kind: kAttr, variant: uint8(ast.AttrIntrinsic)},
	},
	'l': {
		{words: "lock", kind: kImage, variant: uint8(ast.Lock), since: diag.F2008},
		{words: "logical", kind: kTypeDecl},
	},
	'm': {
		{words: "map", kind: kUnsupported},
		{words: "module", kind: kModule},
	},
	'n': {
		{words: "namelist", kind: kNamelist},
		{words: "non_recursive", kind: kProcedure},
		{words: "notify wait", kind: kUnsupported},
		{words: "nullify", kind: kNullify},
	},
	'o': {
		{words: "open", kind: kIO, variant: uint8(ast.IOOpen)},
		{words: "optional", kind: kAttr, variant: uint8(ast.AttrOptional)},
	},
	'p': {
		{words: "parameter", kind: kParameter},
		{words: "pause", kind: kPause},
		{words: "pointer", kind: kAttr, variant: uint8(ast.AttrPointer)},
		{words: "print", kind: kIO, variant: uint8(ast.IOPrint)},
		{words: "private", kind: kAccess, variant: uint8(ast.AttrPrivate)},
		{words: "procedure", kind: kProcDecl, since: diag.F2003},
		{words: "program", kind: kProgram},
		{words: "protected", kind: kAttr, variant: uint8(ast.AttrProtected), since: diag.F2003},
		{words: "public", kind: kAccess, variant: uint8(ast.AttrPublic)},
		{words: "pure", kind: kProcedure},
	},
	'r': {
		{words: "rank", kind: kRank, since: diag.F2018},
		{words: "read", kind: kIO, variant: uint8(ast.IORead)},
		{words: "real", kind: kTypeDecl},
		{words: "record", kind: kUnsupported},
		{words: "recursive", kind: kProcedure},
		{words: "return", kind: kReturn},
		{words: "rewind", kind: kIO, variant: uint8(ast.IORewind)},
	},
	's': {
		{words: "save", kind: kAttr, variant: uint8(ast.AttrSave)},
		{words: "select case", kind: kSelectCase},
		{words: "select rank", kind: kSelectRank, since: diag.F2018},
		{words: "select type", kind: kSelectType, since: diag.F2003},
		{words: "sequence", kind: kSequence},
		{words: "simple", kind: kProcedure},
		{words: "static", kind: kAttr, variant: uint8(ast.AttrStatic)},
		{words: "stop", kind: kStop},
		{words: "structure", kind: kUnsupported},
		{words: "submodule", kind: kSubmodule, since: diag.F2008},
		{words: "subroutine", kind: kProcedure},
		{words: "sync all", kind: kImage, variant: uint8(ast.SyncAll), since: diag.F2008},
		{words: "sync images", kind: kImage, variant: uint8(ast.SyncImages), since: diag.F2008},
		{words: "sync memory", kind: kImage, variant: uint8(ast.SyncMemory), since: diag.F2008},
		{words: "sync team", kind: kImage, variant: uint8(ast.SyncTeam), since: diag.F2018},
	},
	't': {
		{words: "target", kind: kAttr, variant: uint8(ast.AttrTarget)},
		{words: "type", kind: kType},
	},
	'u': {
		{words: "union", kind: kUnsupported},
		{words: "unlock", kind: kImage, variant: uint8(ast.Unlock), since: diag.F2008},
		{words: "use", kind: kUse},
	},
	'v': {
		{words: "value", kind: kAttr, variant: uint8(ast.AttrValue), since: diag.F2003},
		{words: "volatile", kind: kAttr, variant: uint8(ast.AttrVolatile), since: diag.F2003},
	},
	'w': {
		{words: "wait", kind: kIO, variant: uint8(ast.IOWait), since: diag.F2003},
		{words: "where", kind: kWhere},
		{words: "write", kind: kIO, variant: uint8(ast.IOWrite)},
	},
}

// endWords can follow END. A word comes before any that is a prefix of it.
var endWords = [...]string{
	"if", "do", "subroutine", "function", "select", "interface", "type", "module", "program", "where", "forall",
	"associate", "block data", "block", "procedure", "submodule", "enum", "critical", "team",
}

// allKeywords yields the words that can start a statement.
func allKeywords(yield func(string) bool) {
	for _, list := range keywords {
		for _, k := range list {
			if !yield(k.words) {
				return
			}
		}
	}
}
