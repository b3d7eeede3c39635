package driver

import "ferry/internal/syntax"

// form says how an option takes its value.
type form uint8

const (
	bare     form = iota // -c
	toggle               // -fname, which -fno-name undoes
	joined               // -O2, -std=f2018
	separate             // -Xlinker WORD
	either               // -IDIR or -I DIR
)

// flag is a row of the table of options. Parsing, --help and suggestions all read it.
type flag struct {
	names string // separated by blanks
	form  form
	value string // what --help calls the value
	help  string // empty for an option that --help leaves out

	// At most one action is set. A row with none is accepted and changes nothing.
	field   func(*config) *bool // is set, or cleared by the negative of a toggle
	set     func(c *config, value string)
	parse   func(c *config, value string) error
	query   bool
	refused bool // it would change results, and is not implemented
}

// negated is the value that the negative of a toggle passes to set.
const negated = "no"

type section struct {
	title string
	flags []flag
}

var sections = []section{
	{"Output", outputFlags},
	{"Parallelism", parallelFlags},
	{"Source", sourceFlags},
	{"Messages", messageFlags},
	{"Code", codeFlags},
	{"Debugging", debuggingFlags},
	{"Linking", linkFlags},
	{"Information", queryFlags},
	{"", harmlessFlags},
	{"", refusedFlags},
}

var outputFlags = []flag{
	{names: "-o", form: either, value: "FILE", help: "Write the output to FILE", set: func(c *config, v string) { c.output = v }},
	{names: "-c", help: "Compile to object files, and do not link", set: func(c *config, _ string) { c.stopAt(goalObject) }},
	{names: "-S", help: "Compile to assembly", set: func(c *config, _ string) { c.stopAt(goalAssembly) }},
	{names: "-E", help: "Only preprocess; -P omits line markers, -dM lists macros", set: func(c *config, _ string) { c.stopAt(goalPreprocess) }},
	{names: "-P", field: func(c *config) *bool { return &c.compile.Syntax.NoLineMarkers }},
	{names: "-dM", field: func(c *config) *bool { return &c.compile.Syntax.DumpMacros }},
	{names: "-fsyntax-only", help: "Only check, and write module files", set: func(c *config, _ string) { c.stopAt(goalCheck) }},
	{names: "--emit=", form: joined, value: "FORM", help: "Write ast, ir, ir=PASS, llvm or ptx to -o or standard output", parse: (*config).setEmit},
	{names: "-J", form: either, value: "DIR", help: "Write module files to DIR, and search it", set: func(c *config, v string) { c.moduleDir = v }},
	{names: "-module", form: separate, value: "DIR", set: func(c *config, v string) { c.moduleDir = v }},
	{names: "-MD -MMD", help: "Also write a rule for make; with -MF, -MT, -MQ, -MP", field: func(c *config) *bool { return &c.deps.wanted }},
	{names: "-M -MM", set: func(c *config, _ string) { c.deps.wanted, c.deps.only = true, true; c.stopAt(goalCheck) }},
	{names: "-MF", form: either, value: "FILE", set: func(c *config, v string) { c.deps.file = v }},
	{names: "-MT", form: either, value: "TARGET", set: func(c *config, v string) { c.deps.targets = append(c.deps.targets, v) }},
	{names: "-MQ", form: either, value: "TARGET", set: func(c *config, v string) { c.deps.targets = append(c.deps.targets, forMake(v)) }},
	{names: "-MP", field: func(c *config) *bool { return &c.deps.phony }},
}

var parallelFlags = []flag{
	{names: "-fopenacc -acc", form: toggle, help: "Compile OpenACC directives", field: func(c *config) *bool { return &c.compile.Syntax.OpenACC }},
	{names: "-fopenmp -mp", form: toggle, help: "Compile OpenMP directives", field: func(c *config) *bool { return &c.compile.Syntax.OpenMP }},
	{names: "-stdpar", help: "Run DO CONCURRENT on the device", field: func(c *config) *bool { return &c.compile.Stdpar }},
	{names: "--offload-arch=", form: joined, value: "GPU", help: "Also make code for an NVIDIA GPU, such as sm_90; repeatable", parse: (*config).addArchs},
	{names: "--cuda-path=", form: joined, value: "DIR", help: "Take the GPU's math library from the CUDA toolkit in DIR", set: func(c *config, v string) { c.cudaPath = v }},
	{names: "-fsanitize=offload", help: "Find data bugs as the program runs, on sim", field: func(c *config) *bool { return &c.compile.CheckOffload }},
	{names: "-fno-sanitize=offload -fno-sanitize=all", set: func(c *config, _ string) { c.compile.CheckOffload = false }},
	{names: "-foffload-memory=unified", field: func(c *config) *bool { return &c.compile.Sema.UnifiedMemory }},
	{names: "-foffload-write", form: toggle, field: func(c *config) *bool { return &c.compile.GPUWritesUnits }},
	{names: "-facc-deep-copy", form: toggle, field: func(c *config) *bool { return &c.compile.DeepCopy }},
	{names: "-facc-results-in-place", form: toggle, field: func(c *config) *bool { return &c.compile.ResultsInPlace }},
	{names: "-fopt-info -Minfo=accel", help: "Say what was mapped, parallelized or copied, and why", field: func(c *config) *bool { return &c.diag.Remarks }},
	{names: "-Minfo -Minfo=all", field: func(c *config) *bool { return &c.diag.Remarks }},
	{names: "-fopt-info-", form: joined, value: "KIND", parse: (*config).setRemarks},
}

var sourceFlags = []flag{
	{names: "-I", form: either, value: "DIR", help: "Search DIR for included files and modules", set: (*config).addIncludeDir},
	{names: "-isystem", form: either, value: "DIR", set: (*config).addIncludeDir},
	{names: "-D", form: either, value: "NAME[=TEXT]", help: "Define a macro", set: func(c *config, v string) { c.addMacro(syntax.Macro{Text: v}) }},
	{names: "-U", form: either, value: "NAME", help: "Undefine a macro", set: func(c *config, v string) { c.addMacro(syntax.Macro{Text: v, Undefine: true}) }},
	{names: "-cpp", help: "Preprocess, as for .F90 and .F files; -nocpp does not", set: func(c *config, _ string) { c.preprocess = yes }},
	{names: "-nocpp -fpreprocessed", set: func(c *config, _ string) { c.preprocess = no }},
	{names: "-ffree-form", help: "Read free form, whatever the file's name", set: func(c *config, _ string) { c.fixedForm = no }},
	{names: "-ffixed-form", help: "Read fixed form", set: func(c *config, _ string) { c.fixedForm = yes }},
	{names: "-ffixed-line-length-", form: joined, value: "N", help: "Read N columns of fixed form, or all for none",
		parse: func(c *config, v string) error { return parseLineLength(v, &c.compile.Syntax.FixedLineLength) }},
	{names: "-ffree-line-length-", form: joined, value: "N",
		parse: func(c *config, v string) error { return parseLineLength(v, &c.compile.Syntax.FreeLineLength) }},
	{names: "-fd-lines-as-code", set: func(c *config, _ string) { c.compile.Syntax.DLines = syntax.DLinesAsCode }},
	{names: "-fd-lines-as-comments", set: func(c *config, _ string) { c.compile.Syntax.DLines = syntax.DLinesAsComments }},
	{names: "-fbackslash", form: toggle, help: "Read C escapes in character constants", field: func(c *config) *bool { return &c.compile.Syntax.Backslash }},
	{names: "-fimplicit-none", form: toggle, help: "Allow no implicit typing", field: func(c *config) *bool { return &c.compile.Sema.ImplicitNone }},
	{names: "-fmodule-private", form: toggle, field: func(c *config) *bool { return &c.compile.Sema.ModulePrivate }},
	{names: "-fdefault-real-8", form: toggle, help: "Widen REAL; also -fdefault-double-8, -fdefault-integer-8", field: func(c *config) *bool { return &c.compile.Sema.DefaultReal8 }},
	{names: "-fdefault-double-8", form: toggle, field: func(c *config) *bool { return &c.compile.Sema.DefaultDouble8 }},
	{names: "-fdefault-integer-8", form: toggle, field: func(c *config) *bool { return &c.compile.Sema.DefaultInteger8 }},
	{names: "-fautomatic", form: toggle, set: func(c *config, v string) { c.compile.Sema.NoAutomatic = v == negated }},
	{names: "-frange-check", form: toggle, set: func(c *config, v string) { c.compile.Sema.NoRangeCheck = v == negated }},
	{names: "-x", form: either, value: "LANGUAGE", help: "Read later files as f95, f77, f95-cpp-input, c or none", parse: (*config).setLanguage},
	// The Makefile compiles the intrinsic modules with this, which puts their files among Ferry's own.
	{names: "--stdlib", field: func(c *config) *bool { return &c.stdlib }},
}

var messageFlags = []flag{
	{names: "-std=", form: joined, value: "LEVEL", help: "Hold to f95, f2003, f2008, f2018, f2023, gnu or legacy", parse: (*config).setStd},
	{names: "-fall-intrinsics", form: toggle, field: func(c *config) *bool { return &c.compile.Sema.AllIntrinsics }},
	{names: "-fcray-pointer", form: toggle, field: func(c *config) *bool { return &c.compile.Syntax.CrayPointers }},
	{names: "-pedantic", help: "Warn of extensions", field: func(c *config) *bool { return &c.diag.Pedantic }},
	{names: "-pedantic-errors", parse: func(c *config, _ string) error { return c.setWarning("error=pedantic") }},
	{names: "-W", form: joined, value: "NAME", help: "Choose warnings: all, extra, NAME, no-NAME, error[=NAME]", parse: (*config).setWarning},
	{names: "-w", help: "Print no warnings", field: func(c *config) *bool { return &c.diag.Quiet }},
	{names: "-fmax-errors=", form: joined, value: "N", help: "Print at most N errors", parse: func(c *config, v string) error { return parseCount(v, &c.diag.MaxErrors) }},
}

var codeFlags = []flag{
	{names: "-O", form: joined, value: "LEVEL", help: "Optimize: 0 (the default), 1, 2, 3, s, g or fast", parse: (*config).setLevel},
	{names: "-march=", form: joined, value: "CPU", help: "Use the instructions of CPU, such as native", set: func(c *config, v string) { c.target.Arch = v }},
	{names: "-mtune= -mcpu=", form: joined, value: "CPU", set: func(c *config, v string) { c.target.Tune = v }},
	{names: "-mprefer-vector-width=", form: joined, value: "BITS", parse: (*config).setVectorWidth},
	{names: "-m", form: joined, value: "FEATURE", set: func(c *config, v string) { c.target.Features = append(c.target.Features, "-m"+v) }},
	{names: "-flto", form: toggle, help: "Inline procedures across files when linking", field: func(c *config) *bool { return &c.link.LTO }},
	{names: "-flto=", form: joined, value: "JOBS", set: func(c *config, _ string) { c.link.LTO = true }},
	{names: "-ffast-math", form: toggle, help: "Regroup arithmetic, and assume no NaN or infinity", set: (*config).setFastMath},
	{names: "-ffp-contract=", form: joined, value: "MODE", help: "Fuse multiply and add (fast), or do not (off)", parse: (*config).setContract},
	{names: "-ffloat-store", form: toggle, field: func(c *config) *bool { return &c.compile.NoContract }},
	{names: "-fwrapv", form: toggle, help: "Let integer overflow wrap around", field: func(c *config) *bool { return &c.compile.WrapIntegers }},
	{names: "-ftrapv", form: toggle, help: "Stop at integer overflow", field: func(c *config) *bool { return &c.compile.TrapIntegers }},
	{names: "-fno-strict-overflow", field: func(c *config) *bool { return &c.compile.WrapIntegers }},
	{names: "-fconvert=", form: joined, value: "ORDER", help: "Make unformatted files big-endian or little-endian", parse: (*config).setConvert},
	{names: "-fPIC -fpic", form: toggle, help: "Make code for a shared library", field: func(c *config) *bool { return &c.compile.PIC }},
	{names: "-ffunction-sections", set: func(c *config, _ string) { c.clangFlags = append(c.clangFlags, "-ffunction-sections") }},
	{names: "-fdata-sections", set: func(c *config, _ string) { c.clangFlags = append(c.clangFlags, "-fdata-sections") }},
	{names: "-Wa,", form: joined, value: "LIST", set: func(c *config, v string) { c.clangFlags = append(c.clangFlags, "-Wa,"+v) }},
	{names: "-Wp,", form: joined, value: "LIST", parse: (*config).addPreprocessorOptions},
}

var linkFlags = []flag{
	{names: "-l", form: either, value: "NAME", help: "Link the library NAME", set: func(c *config, v string) { c.addLinkerWords("-l" + v) }},
	{names: "-L", form: either, value: "DIR", help: "Search DIR for libraries", set: func(c *config, v string) { c.libDirs = append(c.libDirs, v) }},
	{names: "-Wl,", form: joined, value: "LIST", help: "Pass options to the linker; also -Xlinker WORD", set: (*config).addLinkerList},
	{names: "-Xlinker", form: separate, value: "WORD", set: func(c *config, v string) { c.addLinkerWords(v) }},
	{names: "-shared", help: "Make a shared library", field: func(c *config) *bool { return &c.link.Shared }},
	{names: "-static", help: "Link no shared library", field: func(c *config) *bool { return &c.link.Static }},
	{names: "-static-libferry", help: "Link Ferry's runtime into the program", field: func(c *config) *bool { return &c.link.StaticRuntime }},
	{names: "-static-libgfortran", field: func(c *config) *bool { return &c.link.StaticRuntime }},
	{names: "-no-pie", field: func(c *config) *bool { return &c.link.NoPIE }},
	{names: "-pie", set: func(c *config, _ string) { c.link.NoPIE = false }},
	{names: "-rdynamic", set: func(c *config, _ string) { c.addLinkerWords("--export-dynamic") }},
	{names: "-s", set: func(c *config, _ string) { c.addLinkerWords("--strip-all") }},
	{names: "-u", form: separate, value: "SYMBOL", set: func(c *config, v string) { c.addLinkerWords("-u", v) }},
	{names: "-z", form: separate, value: "KEYWORD", set: func(c *config, v string) { c.addLinkerWords("-z", v) }},
}

var queryFlags = []flag{
	{names: "-v --verbose", help: "Show the commands that Ferry runs", field: func(c *config) *bool { return &c.verbose }},
	{names: "--version", help: "Show the version", query: true},
	{names: "--help", help: "Show this text", query: true},
	{names: "--dump-module=", form: joined, value: "FILE", help: "Show what a module file holds", query: true},
	{names: "--man-page -dumpversion -dumpfullversion -dumpmachine -print-search-dirs -print-multi-os-directory -print-multiarch", query: true},
	{names: "-print-file-name= -print-prog-name=", form: joined, value: "NAME", query: true},
}

// harmlessFlags tune another compiler's optimizer or messages, permit what Ferry need not do,
// or ask for what Ferry always does. None can change what a valid program computes.
var harmlessFlags = []flag{
	{names: `-pipe -pthread -m64 -mfpmath=sse -mieee-fp -static-libgcc -static-libquadmath -shared-libgcc -traditional-cpp
		-fcoarray=single -fcoarray=none -foffload=disable -frecord-marker=4
		-fvisibility=default -save-temps -funderscoring -fno-second-underscore -fsign-zero -fno-f2c
		-fno-rounding-math -fno-signaling-nans -fpad-source -falign-commons -fstrict-overflow`},
	{form: toggle, names: `-frecursive -fallow-argument-mismatch -fallow-invalid-boz -fdollar-ok
		-frealloc-lhs -fstack-arrays -frepack-arrays -fprotect-parens -ffrontend-optimize -finline-arg-packing
		-fexternal-blas -faggressive-function-elimination -fcheck-array-temporaries -fopenmp-simd
		-fPIE -fpie -fplt -fcommon -ffat-lto-objects -fuse-linker-plugin -fsemantic-interposition -fexceptions
		-fomit-frame-pointer -fasynchronous-unwind-tables -funwind-tables -fstack-clash-protection -fstrict-aliasing
		-funroll-loops -funroll-all-loops -fpeel-loops -funswitch-loops -fsplit-loops -fprefetch-loop-arrays -fivopts -fgcse
		-finline -finline-functions -fexpensive-optimizations -faggressive-loop-optimizations -foptimize-sibling-calls
		-fschedule-insns -fschedule-insns2 -fgraphite -fgraphite-identity -fvectorize -fbuiltin -fident -fworking-directory
		-fmath-errno -ftrapping-math -fsigned-zeros -ffinite-math-only -funsafe-math-optimizations -fassociative-math
		-freciprocal-math -fcx-limited-range -fcx-fortran-rules -frecord-gcc-switches`},
	{form: toggle, names: `-fallocation-dce -fauto-inc-dec -fbranch-count-reg -fcaller-saves -fcode-hoisting -fcombine-stack-adjustments -fcompare-elim
		-fconserve-stack -fcprop-registers -fcrossjumping -fcse-follow-jumps -fcse-skip-blocks -fdce -fdefer-pop
		-fdelete-null-pointer-checks -fdevirtualize -fdevirtualize-speculatively -fdse -fdump-core -fearly-inlining -ffinite-loops
		-fforward-propagate -ffrontend-loop-interchange -fgcse-after-reload -fgcse-las -fgcse-lm -fgcse-sm -fguess-branch-probability
		-fhoist-adjacent-loads -fif-conversion -fif-conversion2 -findirect-inlining -finline-functions-called-once
		-finline-intrinsics -finline-small-functions -fisolate-erroneous-paths-dereference -fjump-tables -flra-remat
		-fmerge-constants -fmodulo-sched -fmodulo-sched-allow-regmoves -fmove-loop-invariants -fmove-loop-stores -foptimize-strlen
		-fpartial-inlining -fpeephole -fpeephole2 -fpredictive-commoning -free -frename-registers -freorder-blocks
		-freorder-blocks-and-partition -freorder-functions -frerun-cse-after-loop -fselective-scheduling -fselective-scheduling2
		-fshrink-wrap -fshrink-wrap-separate -fsplit-ivs-in-unroller -fsplit-paths -fsplit-wide-types -fssa-backprop -fssa-phiopt
		-fstack-check -fstore-merging -ftail-call-workaround -fthread-jumps -ftoplevel-reorder -ftracer -funit-at-a-time
		-fvar-tracking -fvar-tracking-assignments -fvariable-expansion-in-unroller -fvect-cost-model -fversion-loops-for-strides
		-fweb -fwhole-file`},
	{form: joined, names: `-ftree- -fno-tree- -floop- -fno-loop- -fipa- -fno-ipa- -falign-functions -falign-loops -falign-jumps
		-fdiagnostics- -fno-diagnostics- -fmessage-length= -flto-partition= -fvect-cost-model= -fsimd-cost-model=
		-finline-limit= -finline-matmul-limit= -fblas-matmul-limit= -fmax-stack-var-size= -fmax-array-constructor=
		-fmax-identifier-length= -fstack-protector -fno-stack-protector -fcf-protection -fexcess-precision= -fuse-ld=
		-fopenmp-version= -fopenacc-dim= -frandom-seed= --param= -fmacro-prefix-map= -save-temps=
		-falign-labels -fira- -fno-ira- -fsched- -fno-sched- -freorder-blocks-algorithm= -fstack-reuse= -fstack-check= -finline-intrinsics=`},
	{form: separate, names: "--param", value: "NAME=VALUE"},
}

var refusedFlags = []flag{
	{refused: true, names: `-m32 -mx32 -m16 -mno-sse -mno-sse2 -msoft-float -mno-80387 -mgeneral-regs-only -malign-double
		-fno-underscoring -fsecond-underscore -fno-sign-zero -ff2c -fno-pad-source -fno-align-commons
		-fdefault-real-10 -fdefault-real-16 -finteger-4-integer-8 -fpack-derived -fshort-enums -funsigned
		-frounding-math -fsignaling-nans -pg -p --coverage -ftest-coverage
		-nostdlib -nodefaultlibs -nostartfiles -static-pie -r`},
	{refused: true, form: joined, names: `-fsanitize= -foffload= -foffload-options= -acc= -mp= -stdpar= -gpu=
		-frecord-marker= -fmax-subrecord-length= -fcoarray= -freal- -fdec
		-fvisibility= -fprofile- -mfpmath= -mlong-double- -mabi= --sysroot`},
}
