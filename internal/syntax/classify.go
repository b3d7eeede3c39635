package syntax

import (
	"strings"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/directive"
	"ferry/internal/scan"
)

// stmtKind says which statement is current. It is known before the statement is
// parsed, so that one with a mistake still opens or closes its construct.
type stmtKind uint8

const (
	// Statements that end a list of statements.
	kEOF stmtKind = iota
	kEnd
	kEndDirective
	kElse
	kElseIf
	kElseWhere
	kCase
	kRank
	kTypeGuard
	kContains
	kProgram
	kModule
	kSubmodule
	kBlockData
	kProcedure
	kModuleProcedure

	// Statements that open a construct, and may have a construct name.
	kIfThen
	kDo
	kSelectCase
	kSelectType
	kSelectRank
	kWhereConstruct
	kForallConstruct
	kAssociate
	kBlock
	kCritical
	kChangeTeam

	// Statements that an IF statement can hold.
	kAssignment
	kCall
	kIO
	kImage
	kAllocate
	kDeallocate
	kNullify
	kContinue
	kCycle
	kExit
	kGoto
	kAssign
	kReturn
	kStop
	kErrorStop
	kPause
	kWhere
	kForall
	kIf

	// Statements of a specification part.
	kUse
	kImport
	kImplicit
	kParameter
	kTypeDecl
	kType
	kClass
	kAttr
	kAccess
	kProcDecl
	kGeneric
	kInterface
	kAbstractInterface
	kEnum
	kCommon
	kEquivalence
	kGCCAttributes

	// Statements of either part.
	kFormat
	kEntry
	kData
	kNamelist
	kDirective

	// Statements of a type or an enumeration, and those with no place.
	kSequence
	kFinal
	kEnumerator
	kUnsupported
	kUnknown
)

func (k stmtKind) endsList() bool       { return k <= kModuleProcedure }
func (k stmtKind) opensConstruct() bool { return kIfThen <= k && k <= kChangeTeam }
func (k stmtKind) isAction() bool       { return kAssignment <= k && k <= kIf }
func (k stmtKind) isDeclaration() bool  { return kUse <= k && k <= kGCCAttributes }

// head is what classification learns of the current statement.
type head struct {
	stmtKeyword
	start         int // where the keyword begins
	constructName *ast.Name
	endWord       string // of an END statement; endUnknown if it is none of endWords
	directive     *directive.Directive
}

const endUnknown = "?"

// classify sets p.head, and leaves the cursor after the keyword.
func (p *parser) classify() {
	switch p.st.Kind {
	case scan.OpenACC:
		p.classifyDirective(directive.OpenACC)
	case scan.OpenMP:
		p.classifyDirective(directive.OpenMP)
	case scan.GCCAttributes:
		p.kind = kGCCAttributes
	case scan.Fortran:
		var name *ast.Name
		if i := p.afterName(0); p.at(i) == ':' && p.at(i+1) != ':' {
			end := p.wordEnd(0)
			name = &ast.Name{Loc: ast.Loc(p.spanOf(0, end)), Text: p.st.Text[:end]}
			p.moveTo(i + 1)
		}
		p.classifyFortran()
		if p.constructName = name; name != nil && !p.kind.opensConstruct() && p.kind != kUnknown {
			p.report(name.Span(), "only a construct such as DO or IF ... THEN can have a name")
		}
	}
}

// classifyFortran classifies the statement that starts at the cursor.
func (p *parser) classifyFortran() {
	p.head = head{start: p.i, stmtKeyword: stmtKeyword{kind: kUnknown}}
	if !isLetter(p.peek()) {
		return
	}
	if p.isAssignment() {
		p.kind = kAssignment
		return
	}
	for _, k := range keywords[p.peek()] {
		// END may run into the next word even in free form.
		if p.keyword(k.words) || k.kind == kEnd && p.accept(k.words) {
			p.stmtKeyword = k
			p.refine()
			break
		}
	}
	if p.since != diag.GNU {
		p.log.Since(p.since, p.loc(p.start).Span(), "the %s statement", strings.ToUpper(p.words))
	}
}

// isAssignment looks for a variable and then = or =>. Only this tells an assignment from a statement, since no word is reserved.
func (p *parser) isAssignment() bool {
	i := p.afterName(p.i)
	for {
		switch p.at(i) {
		case '(', '[':
			i = p.afterGroup(i)
		case '%':
			i = p.afterName(p.skipBlank(i + 1))
		case '=':
			if p.at(i+1) == '=' && p.hasAt(p.i, "write") {
				return false // an output list may start with a comparison, as in write (*, *) (a) == b
			}
			return !p.fixed || !p.hasAt(p.i, "do") || p.at(p.findOutside(i, ',')) != ','
		default:
			return false
		}
	}
}

// reclassifyAsParameter takes PARAMETER N = 3 in fixed form as it is spaced, though by the standard it assigns to PARAMETERN.
func (p *parser) reclassifyAsParameter() {
	const word = "parameter"
	end := p.start + len(word)
	if !p.fixed || p.kind != kAssignment || !p.hasAt(p.start, word) || p.at(p.afterName(end)) != '=' || p.log.Std().Strict() {
		return
	}
	if p.st.Pos[end] == p.st.Pos[end-1]+1 {
		return
	}
	if p.log.Std() == diag.GNU {
		p.log.Warning(diag.WGeneral, p.wholeSpan(), "this is taken as a PARAMETER statement, not as an assignment")
	}
	p.stmtKeyword = stmtKeyword{words: word, kind: kParameter}
	p.moveTo(end)
}

// refine separates the statements that share a keyword.
func (p *parser) refine() {
	switch p.kind {
	case kEnd:
		p.classifyEnd()
	case kIf:
		if p.endsInThen() {
			p.kind = kIfThen
		}
	case kWhere:
		if p.onlyGroupRemains() {
			p.kind = kWhereConstruct
		}
	case kForall:
		if p.onlyGroupRemains() {
			p.kind = kForallConstruct
		}
	case kModule:
		p.classifyModule()
	case kType, kClass, kTypeDecl:
		p.classifyType()
	default:
	}
}

func (p *parser) classifyEnd() {
	if p.atEnd() {
		return
	}
	for _, word := range endWords {
		if (word != "block data" || p.innermost().endWord != "block") && p.keyword(word) {
			p.endWord = word
			return
		}
	}
	p.endWord = endUnknown
}

// endsInThen also accepts a condition whose parentheses are wrong.
func (p *parser) endsInThen() bool {
	before, ok := strings.CutSuffix(p.st.Text, "then")
	return ok && (p.afterGroup(p.i) < 0 || strings.HasSuffix(strings.TrimSuffix(before, " "), ")"))
}

func (p *parser) onlyGroupRemains() bool { return p.afterGroup(p.i) == len(p.st.Text) }

func (p *parser) classifyModule() {
	onlyName := p.afterName(p.i) == len(p.st.Text)
	switch {
	case len(p.opens) == 0, onlyName && !p.fixed:
	case p.keyword("procedure"):
		p.kind = kModuleProcedure
	case strings.Contains(p.st.Text, "subroutine") || strings.Contains(p.st.Text, "function"):
		p.kind = kProcedure
	}
}

func (p *parser) classifyType() {
	isGuard := p.keywordEnd("is") >= 0 || p.kind == kClass && p.keywordEnd("default") >= 0
	switch {
	case p.kind == kClass && isGuard, p.kind == kType && isGuard && p.within("select"):
		p.kind = kTypeGuard
	case p.kind == kType && p.peek() != '(':
	case p.isTypedFunction():
		p.kind = kProcedure
	default:
		p.kind = kTypeDecl
	}
}

// isTypedFunction reports whether the type keyword just read starts a FUNCTION statement.
// In fixed form REAL FUNCTION F(N) could declare an array, so its place decides.
func (p *parser) isTypedFunction() bool {
	if !strings.Contains(p.st.Text, "function") || p.fixed && !p.expectsProcedure() {
		return false
	}
	defer func(saved cursor) { p.cursor = saved }(p.cursor)
	p.skipTypeParameters()
	for p.prefix() != nil {
		continue
	}
	if !p.keyword("function") {
		return false
	}
	i := p.afterName(p.i)
	return i >= 0 && (!p.fixed || p.at(i) == '*' || p.at(i) == '(' && !isDigit(p.at(i+1)))
}

// skipTypeParameters passes over *8, *(n) or (kind=k) without parsing them.
func (p *parser) skipTypeParameters() {
	if p.accept("*") && isDigit(p.peek()) {
		p.moveTo(p.digitsEnd(p.i))
	} else if end := p.afterGroup(p.i); end >= 0 {
		p.moveTo(end)
	}
}

// unknownStatement reports a statement that starts with no keyword and is no assignment.
func (p *parser) unknownStatement() {
	p.confused = true
	text := p.st.Text
	end := p.wordEnd(p.i)
	if !isLetter(p.peek()) {
		p.expected("a statement")
	}
	word, next := text[p.i:end], p.skipBlank(end)
	isCall := next == len(text) || p.afterGroup(next) == len(text)
	if c := p.at(next); !isCall && (c == '(' || c == '%') && strings.Contains(text, "=") && !p.endsInThen() {
		p.assignment(ast.StmtInfo{})
	}
	adviseOnStatement(p.report(p.spanOf(p.i, end), "'%.63s' does not start a statement", word), word, text[next:], isCall)
	panic(abandon{})
}
