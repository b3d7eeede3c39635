package diag

// Warning names a class of warnings, as -Wname does.
type Warning uint8

// The warnings, by gfortran's names. WGeneral has no name and only -w silences it.
const (
	WGeneral Warning = iota
	WAlignCommons
	WArgumentMismatch
	WDeviceRoutine
	WCpp
	WDeprecatedDeclarations
	WDivByZero
	WLineTruncation
	WNonblockingTemporary
	WOpenACC
	WOpenMP
	WOverflow
	WOverwriteRecursive
	WUnderflow
	WAliasing
	WAmpersand
	WCBindingType
	WCharacterTruncation
	WConversion
	WIntegerDivision
	WIntrinsicShadow
	WIntrinsicsStd
	WMaybeUninitialized
	WRealQConstant
	WReturnType
	WSurprising
	WTabs
	WTargetLifetime
	WUndefinedDoLoop
	WUninitialized
	WUnusedDummyArgument
	WUnusedFunction
	WUnusedLabel
	WUnusedValue
	WUnusedVariable
	WZerotrip
	WCompareReals
	WDoSubscript
	WFunctionElimination
	WUnusedParameter
	WArrayTemporaries
	WConversionExtra
	WFrontendLoopInterchange
	WImplicitInterface
	WImplicitProcedure
	WOpenACCParallelism
	WPedantic
	WReallocLHS
	WReallocLHSAll
	WUseWithoutOnly
)

// group says which option turns a warning on when it is not named.
type group uint8

const (
	byDefault group = iota
	underAll
	underExtra
	onRequest
)

var warnings = [...]struct {
	name  string
	group group
}{
	WGeneral:                 {"", byDefault},
	WAlignCommons:            {"align-commons", byDefault},
	WDeviceRoutine:           {"device-routine", byDefault},
	WArgumentMismatch:        {"argument-mismatch", byDefault},
	WCpp:                     {"cpp", byDefault},
	WDeprecatedDeclarations:  {"deprecated-declarations", byDefault},
	WDivByZero:               {"div-by-zero", byDefault},
	WLineTruncation:          {"line-truncation", underAll},
	WNonblockingTemporary:    {"nonblocking-temporary", byDefault},
	WOpenACC:                 {"openacc", byDefault},
	WOpenMP:                  {"openmp", byDefault},
	WOverflow:                {"overflow", byDefault},
	WOverwriteRecursive:      {"overwrite-recursive", byDefault},
	WUnderflow:               {"underflow", byDefault},
	WAliasing:                {"aliasing", underAll},
	WAmpersand:               {"ampersand", underAll},
	WCBindingType:            {"c-binding-type", underAll},
	WCharacterTruncation:     {"character-truncation", underAll},
	WConversion:              {"conversion", underAll},
	WIntegerDivision:         {"integer-division", underAll},
	WIntrinsicShadow:         {"intrinsic-shadow", underAll},
	WIntrinsicsStd:           {"intrinsics-std", underAll},
	WMaybeUninitialized:      {"maybe-uninitialized", underAll},
	WRealQConstant:           {"real-q-constant", underAll},
	WReturnType:              {"return-type", underAll},
	WSurprising:              {"surprising", underAll},
	WTabs:                    {"tabs", underAll},
	WTargetLifetime:          {"target-lifetime", underAll},
	WUndefinedDoLoop:         {"undefined-do-loop", underAll},
	WUninitialized:           {"uninitialized", underAll},
	WUnusedDummyArgument:     {"unused-dummy-argument", underAll},
	WUnusedFunction:          {"unused-function", underAll},
	WUnusedLabel:             {"unused-label", underAll},
	WUnusedValue:             {"unused-value", underAll},
	WUnusedVariable:          {"unused-variable", underAll},
	WZerotrip:                {"zerotrip", underAll},
	WCompareReals:            {"compare-reals", underExtra},
	WDoSubscript:             {"do-subscript", underExtra},
	WFunctionElimination:     {"function-elimination", underExtra},
	WUnusedParameter:         {"unused-parameter", underExtra},
	WArrayTemporaries:        {"array-temporaries", onRequest},
	WConversionExtra:         {"conversion-extra", onRequest},
	WFrontendLoopInterchange: {"frontend-loop-interchange", onRequest},
	WImplicitInterface:       {"implicit-interface", onRequest},
	WImplicitProcedure:       {"implicit-procedure", onRequest},
	WOpenACCParallelism:      {"openacc-parallelism", onRequest},
	WPedantic:                {"pedantic", onRequest},
	WReallocLHS:              {"realloc-lhs", onRequest},
	WReallocLHSAll:           {"realloc-lhs-all", onRequest},
	WUseWithoutOnly:          {"use-without-only", onRequest},
}

func (w Warning) String() string { return warnings[w].name }

// LookupWarning returns the warning that -Wname selects.
func LookupWarning(name string) (Warning, bool) {
	for w := WGeneral + 1; int(w) < len(warnings); w++ {
		if w.String() == name {
			return w, true
		}
	}
	return WGeneral, false
}

// Warns reports whether a warning is on, so that costly checks for it can be skipped.
func (l *Log) Warns(w Warning) bool {
	if l.opts.Quiet {
		return false
	}
	if on, chosen := l.opts.Enabled[w]; chosen {
		return on
	}
	if l.opts.AsError[w] || w == WPedantic && l.opts.Pedantic {
		return true
	}
	g := warnings[w].group
	return g == byDefault || g == underAll && l.opts.All || g == underExtra && l.opts.Extra
}
