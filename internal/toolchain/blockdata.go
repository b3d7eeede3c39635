package toolchain

import (
	"debug/elf"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// lld gives a COMMON block of the program its own storage, all zeros, even if a shared library has a BLOCK DATA for it.

var (
	commonName = regexp.MustCompile(`^[a-z][a-z0-9_]*_$`)
	plainName  = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// BlockDataCopier returns LLVM text that copies such values from the libraries as the program starts, or nil if
// there are none. command is what has linked output.
func BlockDataCopier(output string, command []string) []byte {
	empty, lost := exportedData(output, elf.SHT_NOBITS), map[string]uint64{}
	if len(empty) == 0 {
		return nil
	}
	for _, library := range sharedInputs(command) {
		for name, size := range exportedData(library, elf.SHT_PROGBITS) {
			if empty[name] > 0 && (commonName.MatchString(name) || plainName.MatchString(name) && isCommon(name, command)) {
				lost[name] = min(size, empty[name])
			}
		}
	}
	if len(lost) == 0 {
		return nil
	}
	var globals, copies strings.Builder
	for _, name := range slices.Sorted(maps.Keys(lost)) {
		fmt.Fprintf(&globals, "@%s = external global i8\n@%[1]s.name = private constant [%d x i8] c\"%[1]s\\00\"\n", name, len(name)+1)
		fmt.Fprintf(&copies, "  call void @ferry.copy(ptr @%s, ptr @%[1]s.name, i64 %d)\n", name, lost[name])
	}
	return fmt.Appendf(nil, blockDataFrame, &globals, &copies)
}

// blockDataFrame asks dlsym for RTLD_NEXT, which is the definition that the program's has hidden.
const blockDataFrame = `%s@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 101, ptr @ferry.block_data, ptr null}]
declare ptr @dlsym(ptr, ptr)
declare ptr @memcpy(ptr, ptr, i64)
define internal void @ferry.copy(ptr %%block, ptr %%name, i64 %%bytes) {
  %%values = call ptr @dlsym(ptr inttoptr (i64 -1 to ptr), ptr %%name)
  %%found = icmp ne ptr %%values, null
  br i1 %%found, label %%copy, label %%done
copy:
  call ptr @memcpy(ptr %%block, ptr %%values, i64 %%bytes)
  br label %%done
done:
  ret void
}
define internal void @ferry.block_data() {
%s  ret void
}
`

// exportedData returns the sizes of the data that a file exports from sections of one type.
func exportedData(path string, sectionType elf.SectionType) map[string]uint64 {
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	symbols, _ := file.DynamicSymbols()
	sizes := map[string]uint64{}
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_OBJECT && int(s.Section) < len(file.Sections) && file.Sections[s.Section].Type == sectionType {
			sizes[s.Name] = s.Size
		}
	}
	return sizes
}

// isCommon tells a BIND(C) block, which one of the command's objects must declare, from a variable of C that hides a library's.
func isCommon(name string, command []string) bool {
	return slices.ContainsFunc(command, func(word string) bool {
		if !strings.HasSuffix(word, ".o") {
			return false
		}
		file, err := elf.Open(word)
		if err != nil {
			return false
		}
		defer func() { _ = file.Close() }()
		symbols, _ := file.Symbols()
		return slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == name && s.Section == elf.SHN_COMMON })
	})
}

// sharedInputs returns the shared libraries that a linker command names.
func sharedInputs(command []string) (paths []string) {
	dirs := searchDirs(command)
	for _, word := range command {
		name, searched := strings.CutPrefix(word, "-l")
		exact, isExact := strings.CutPrefix(name, ":")
		switch {
		case searched && isExact:
			paths = append(paths, findFile(dirs, exact))
		case searched:
			paths = append(paths, findFile(dirs, "lib"+name+".so"))
		case strings.HasSuffix(word, ".so") || strings.Contains(word, ".so."):
			paths = append(paths, word)
		}
	}
	return paths
}
