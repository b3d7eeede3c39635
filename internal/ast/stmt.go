package ast

// Assign is Target = Value, or a statement function.
type Assign struct {
	StmtInfo
	Target, Value Expr
}

// PointerAssign is Target => Value. Bounds are the Range arguments of an Apply in Target.
type PointerAssign struct {
	StmtInfo
	Target, Value Expr
}

// Call is CALL Proc(Args). Proc is a *Name or a *Member.
type Call struct {
	StmtInfo
	Proc Expr
	Args []*Arg
}

// If is an IF construct, or an IF statement as one arm with one statement.
type If struct {
	StmtInfo
	Construct
	Arms []*Arm
}

// Where is a WHERE construct, or a WHERE statement as one arm with one statement.
type Where struct {
	StmtInfo
	Construct
	Arms []*Arm
}

// Arm is one branch of an If or a Where. Cond is nil for a final ELSE or ELSEWHERE.
type Arm struct {
	Loc
	Label Label // on ELSE IF, ELSE or ELSEWHERE
	Cond  Expr
	Body  []Stmt
}

// Do is a counted loop (Var is set), a DO WHILE (While is set) or an endless loop.
//
// A labelled loop that ends on END DO has that label in End. One that ends on
// CONTINUE or another statement has it as the last of Body, label and all;
// loops that share it have it in the innermost Body.
type Do struct {
	StmtInfo
	Construct
	Var            *Name
	From, To, Step Expr
	While          Expr
	Body           []Stmt
}

// DoConcurrent is DO CONCURRENT. It ends as Do does.
type DoConcurrent struct {
	StmtInfo
	Construct
	Header   *ConcurrentHeader
	Locality []*Locality
	Body     []Stmt
}

// Forall is a FORALL construct, or a FORALL statement with one statement as its body.
type Forall struct {
	StmtInfo
	Construct
	Header *ConcurrentHeader
	Body   []Stmt
}

// ConcurrentHeader is (Type :: Indices, Mask).
type ConcurrentHeader struct {
	Loc
	Type    *TypeSpec
	Indices []*Index
	Mask    Expr
}

// Index is Var = From:To:Step, in a ConcurrentHeader or an OpenMP iterator.
type Index struct {
	Loc
	Type           *TypeSpec // only in an iterator
	Var            *Name
	From, To, Step Expr
}

// LocalityKind is the keyword of a Locality.
type LocalityKind uint8

// The locality specifiers.
const (
	LocalityLocal LocalityKind = iota
	LocalityLocalInit
	LocalityShared
	LocalityReduce
	LocalityDefaultNone
)

func (k LocalityKind) String() string {
	return [...]string{"local", "local_init", "shared", "reduce", "default(none)"}[k]
}

// Locality is one locality specifier of DO CONCURRENT.
type Locality struct {
	Loc
	Kind     LocalityKind
	Operator *GenericSpec // for LocalityReduce: "operator(+)" or a name such as "max"
	Names    []*Name
}

// SelectCase is a SELECT CASE construct.
type SelectCase struct {
	StmtInfo
	Construct
	Selector Expr
	Cases    []*Case
}

// SelectRank is a SELECT RANK construct.
type SelectRank struct {
	StmtInfo
	Construct
	Selector *Association
	Cases    []*Case
}

// Case is one block of SelectCase, whose Values may hold Range, or of SelectRank,
// whose one value may be Star. Values is nil for DEFAULT.
type Case struct {
	Loc
	Label  Label
	Values []Expr
	Body   []Stmt
}

// SelectType is a SELECT TYPE construct.
type SelectType struct {
	StmtInfo
	Construct
	Selector *Association
	Guards   []*TypeGuard
}

// TypeGuard is TYPE IS (Type), CLASS IS (Type), or CLASS DEFAULT with Type nil.
type TypeGuard struct {
	Loc
	Label Label
	Class bool
	Type  *TypeSpec // a derived type has Base TypeDerived under either keyword
	Body  []Stmt
}

// Association is Name => Selector. Name may be nil in SELECT TYPE and SELECT RANK.
type Association struct {
	Loc
	Name     *Name
	Selector Expr
}

// Associate is an ASSOCIATE construct.
type Associate struct {
	StmtInfo
	Construct
	Associations []*Association
	Body         []Stmt
}

// Block is a BLOCK construct.
type Block struct {
	StmtInfo
	Construct
	Spec, Body []Stmt
}

// Critical is a CRITICAL construct.
type Critical struct {
	StmtInfo
	Construct
	Specs []*Specifier
	Body  []Stmt
}

// ChangeTeam is a CHANGE TEAM construct. The cobounds of an association are in Coshapes, at the same index.
type ChangeTeam struct {
	StmtInfo
	Construct
	Team         Expr
	Associations []*Association
	Coshapes     []*ArraySpec
	Specs        []*Specifier
	Body         []Stmt
	EndSpecs     []*Specifier
}

// Continue is CONTINUE.
type Continue struct{ StmtInfo }

// Cycle is CYCLE with an optional construct name.
type Cycle struct {
	StmtInfo
	Name *Name
}

// Exit is EXIT with an optional construct name.
type Exit struct {
	StmtInfo
	Name *Name
}

// Goto is GO TO Target.
type Goto struct {
	StmtInfo
	Target Label
}

// ComputedGoto is GO TO (Targets) Index.
type ComputedGoto struct {
	StmtInfo
	Targets []Label
	Index   Expr
}

// AssignLabel is ASSIGN Target TO Var.
type AssignLabel struct {
	StmtInfo
	Target Label
	Var    *Name
}

// AssignedGoto is GO TO Var (Targets). The list may be absent.
type AssignedGoto struct {
	StmtInfo
	Var     *Name
	Targets []Label
}

// ArithmeticIf is IF (Value) Negative, Zero, Positive.
type ArithmeticIf struct {
	StmtInfo
	Value                    Expr
	Negative, Zero, Positive Label
}

// Return is RETURN with an optional alternate return.
type Return struct {
	StmtInfo
	Alternate Expr
}

// Stop is STOP or ERROR STOP.
type Stop struct {
	StmtInfo
	Error       bool
	Code, Quiet Expr
}

// Pause is PAUSE.
type Pause struct {
	StmtInfo
	Code Expr
}

// Allocate is ALLOCATE. An object's bounds are the arguments of its Apply, and its cobounds those of its Coindex.
type Allocate struct {
	StmtInfo
	Type                       *TypeSpec
	Objects                    []Expr
	Stat, Errmsg, Source, Mold Expr
}

// Deallocate is DEALLOCATE.
type Deallocate struct {
	StmtInfo
	Objects      []Expr
	Stat, Errmsg Expr
}

// Nullify is NULLIFY.
type Nullify struct {
	StmtInfo
	Objects []Expr
}

// IOKind is the keyword of an IO statement.
type IOKind uint8

// The I/O statements.
const (
	IORead IOKind = iota
	IOWrite
	IOPrint
	IOOpen
	IOClose
	IOInquire
	IOBackspace
	IOEndfile
	IORewind
	IOFlush
	IOWait
)

var ioKindNames = [...]string{
	"read", "write", "print", "open", "close", "inquire", "backspace", "endfile", "rewind", "flush", "wait",
}

func (k IOKind) String() string { return ioKindNames[k] }

// IO is any input/output statement.
//
// Positional specifiers get their keywords: "unit", then "fmt" (which may turn
// out to name a namelist). PRINT and READ without a control list get a "unit"
// of Star. No keyword appears twice; the checker decides which are allowed.
type IO struct {
	StmtInfo
	Kind  IOKind
	Specs []*Specifier
	Items []Expr // may hold ImpliedDo
}

// Specifier is Keyword=Value. An asterisk is a *Star, and a label (FMT=, ERR=, END=, EOR=) an *IntLit.
type Specifier struct {
	Loc
	Keyword string
	Value   Expr
}

// FindSpecifier returns the specifier with the given keyword, or nil.
func FindSpecifier(specs []*Specifier, keyword string) *Specifier {
	for _, s := range specs {
		if s.Keyword == keyword {
			return s
		}
	}
	return nil
}

// ImageKind is the keyword of an ImageControl statement.
type ImageKind uint8

// The image control statements.
const (
	SyncAll ImageKind = iota
	SyncImages
	SyncMemory
	SyncTeam
	EventPost
	EventWait
	FormTeam
	Lock
	Unlock
	FailImage
)

var imageKindNames = [...]string{
	"sync all", "sync images", "sync memory", "sync team", "event post", "event wait",
	"form team", "lock", "unlock", "fail image",
}

func (k ImageKind) String() string { return imageKindNames[k] }

// ImageControl is a coarray statement. Args are its positional arguments; SYNC IMAGES (*) has a Star.
type ImageControl struct {
	StmtInfo
	Kind  ImageKind
	Args  []Expr
	Specs []*Specifier
}
