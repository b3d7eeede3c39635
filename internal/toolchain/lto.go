package toolchain

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
)

// LTOArgs has clang put bitcode in an object beside its code, so that any linker can still link it.
var LTOArgs = []string{"-flto=thin", "-ffat-lto-objects"}

// ltoLinkArgs has lld make the code again from such bitcode, inlining across files.
func ltoLinkArgs() []string {
	args := []string{"--fat-lto-objects", "--lto-O3", "-mllvm", "-import-instr-limit=400"}
	for _, option := range tuning {
		args = append(args, "-mllvm", option)
	}
	return args
}

// spoilsLTO reports whether LLVM text must go without bitcode. Blank COMMON may be
// longer in a shared library, and lld forgets that length when it makes the code again.
func spoilsLTO(text []byte) bool { return bytes.Contains(text, []byte("\n@__BLNK__ = common ")) }

var targetAttributes = regexp.MustCompile(`"target-cpu"="[\w.-]+" "target-features"="[\w.,+-]*"`)

// TargetAttributes returns what tells the link which processor a function was compiled for.
func (l *LLVM) TargetAttributes(t Target) (string, error) {
	cmd := command(l.Clang, slices.Concat(t.ClangArgs(), []string{"-S", "-emit-llvm", "-x", "c", "-", "-o", "-"})...)
	cmd.Stdin = bytes.NewReader([]byte("void f(void) {}"))
	text, err := cmd.CombinedOutput()
	if found := targetAttributes.Find(text); err == nil && found != nil {
		return string(found), nil
	}
	return "", fmt.Errorf("%s does not describe the processor: %s", l.Clang, bytes.TrimSpace(text))
}
