package modfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// ErrNotFound reports that no folder of the search path has a module's file.
var ErrNotFound = errors.New("no such module file")

// Library holds the modules of one compilation.
type Library struct {
	dirs         []string
	intrinsicDir string
	modules      map[ID]*Module
	homes        map[any]home
	// searches counts those through modules that pass others on. After many, listed gets the names of the modules in isListed.
	searches int
	listed   map[string]bool
	isListed map[*Module]bool
	// failure is the first error met while decoding. Objects may be incomplete after it, so no more are given out.
	failure error
}

// home says which module owns an object.
type home struct {
	module *Module
	index  int
}

// NewLibrary returns a Library that seeks the user's modules in dirs, and the intrinsic ones in intrinsicDir.
func NewLibrary(dirs []string, intrinsicDir string) *Library {
	return &Library{
		dirs: dirs, intrinsicDir: intrinsicDir, modules: map[ID]*Module{}, homes: map[any]home{},
		listed: map[string]bool{}, isListed: map[*Module]bool{},
	}
}

func unusable(file string, why error) error {
	return fmt.Errorf("the module file %s %w; recompile its source with this Ferry", file, why)
}

// Load returns a module that was added, or else reads it.
func (l *Library) Load(id ID) (*Module, error) {
	if m := l.modules[id]; m != nil {
		return m, nil
	}
	dirs := l.dirs
	if id.Intrinsic {
		dirs = []string{l.intrinsicDir}
	}
	m, err := l.read(dirs, id)
	if !id.Intrinsic && (errors.Is(err, ErrNotFound) || errors.Is(err, errForeign)) {
		// A search path may well hold another compiler's omp_lib.
		if standard, failure := l.Load(ID{id.Name, true}); failure == nil {
			m, err = standard, nil
		}
	}
	if err != nil {
		return nil, err
	}
	l.modules[id] = m
	return m, nil
}

// read passes over other compilers' files, since a library may install those of several side by side.
func (l *Library) read(dirs []string, id ID) (*Module, error) {
	var foreign error
	for _, dir := range dirs {
		if id.Intrinsic && dir == "" || !id.Intrinsic && dir != "" && dir == l.intrinsicDir {
			continue
		}
		path := filepath.Join(dir, fileName(id.Name))
		data, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		m, err := open(data)
		if errors.Is(err, errForeign) {
			foreign = cmp.Or(foreign, unusable(path, err))
			continue
		} else if err != nil {
			return nil, unusable(path, err)
		}
		m.ID, m.dir = id, absolute(dir)
		return m, nil
	}
	return nil, cmp.Or(foreign, ErrNotFound)
}

func absolute(dir string) string {
	if path, err := filepath.Abs(dir); err == nil {
		return path
	}
	return dir
}

// Available returns the names of the modules that Load could find, for suggestions.
func (l *Library) Available() []string {
	var names []string
	for id := range l.modules {
		names = append(names, id.Name)
	}
	for _, dir := range append(slices.Clone(l.dirs), l.intrinsicDir) {
		entries, _ := os.ReadDir(dir) // a missing folder just offers nothing
		for _, entry := range entries {
			if module, ok := strings.CutSuffix(entry.Name(), ".mod"); ok {
				names = append(names, module)
			}
		}
	}
	return names
}

// dependency loads a module that m refers to. Builds name only the folders of the modules that a source uses itself,
// since that is enough for gfortran. So what the search path lacks is sought beside m, and where it was when m was written.
func (l *Library) dependency(m *Module, id ID) (*Module, error) {
	id.Intrinsic = id.Intrinsic || m.Intrinsic
	other, err := l.Load(id)
	if !id.Intrinsic && m.dir != "" && (errors.Is(err, ErrNotFound) || errors.Is(err, errForeign)) {
		dirs := []string{m.dir}
		if i := slices.IndexFunc(m.sightings, func(s sighting) bool { return s.Module == id.Name }); i >= 0 {
			dirs = append(dirs, m.sightings[i].Dir)
		}
		if found, failure := l.read(dirs, id); failure == nil {
			l.modules[id] = found
			return found, nil
		}
	}
	if errors.Is(err, ErrNotFound) {
		err = fmt.Errorf("%s needs %s, which is not on the search path; name its folder with -I", m.FileName(), fileName(id.Name))
	}
	return other, err
}

// needed returns the nth module whose objects m refers to, which must not have changed since.
func (l *Library) needed(m *Module, n int) (*Module, error) {
	if n < 1 || n > len(m.header.Needs) {
		return nil, unusable(m.FileName(), errDamaged)
	}
	need := m.header.Needs[n-1]
	other, err := l.dependency(m, need.Module)
	if err == nil && other.sum != need.Sum {
		err = fmt.Errorf("%s has changed since %s was written; recompile the source of %[2]s", other.FileName(), m.FileName())
	}
	return other, err
}

// Find returns each entity that a name may mean in m. The caller must not change the list.
func (l *Library) Find(m *Module, text string) ([]*Entity, error) {
	entities, known := m.found[text]
	if !known && l.failure == nil && l.mayHave(m, text) {
		if m.found == nil {
			m.found = map[string][]*Entity{}
		}
		m.found[text] = nil // stale files can pass each other's names on in a circle
		entities, l.failure = l.search(m, text)
		m.found[text] = entities
	}
	return entities, l.failure
}

// mayHave spares a search, and the record of its failure, in each of thousands of modules.
func (l *Library) mayHave(m *Module, text string) bool {
	const manySearches = 1 << 16
	if len(m.header.Reexports) == 0 {
		_, found := m.position(text)
		return found
	}
	l.searches++
	return l.searches < manySearches || !l.list(m) || l.listed[text]
}

// list adds to listed the names of m and of the modules that it passes on. It reports whether it could read them all.
func (l *Library) list(m *Module) bool {
	if whole, tried := l.isListed[m]; tried {
		return whole
	}
	l.isListed[m] = false
	for _, n := range m.header.Names {
		l.listed[n.Text] = true
	}
	for _, r := range m.header.Reexports {
		if other, err := l.dependency(m, r.Module); err != nil || !l.list(other) {
			return false
		}
	}
	l.isListed[m] = true
	return true
}

// position returns where a name is, or would be, among those of m.
func (m *Module) position(text string) (i int, found bool) {
	return slices.BinarySearchFunc(m.header.Names, text, func(n name, text string) int { return cmp.Compare(n.Text, text) })
}

func (l *Library) search(m *Module, text string) (entities []*Entity, err error) {
	names := m.header.Names
	i, _ := m.position(text)
	for ; i < len(names) && names[i].Text == text; i++ {
		object, err := l.object(m, names[i].Entity, reflect.TypeFor[*Entity]())
		if err != nil {
			return nil, err
		}
		entities = append(entities, object.(*Entity))
		if e := object.(*Entity); (e.Generic || e.Namelist != nil) && l.homes[object].module == m {
			return entities, nil // it has taken in the generics or the group that it extends
		}
	}
	for _, r := range m.header.Reexports {
		if slices.Contains(r.Hidden, text) {
			continue
		}
		other, err := l.dependency(m, r.Module)
		if err != nil {
			return nil, err
		}
		more, err := l.Find(other, text)
		if err != nil {
			return nil, err
		}
		for _, entity := range more {
			if !slices.Contains(entities, entity) {
				entities = append(entities, entity)
			}
		}
	}
	return entities, nil
}

// Names returns the names in m and in the modules that it passes on, for suggestions.
func (l *Library) Names(m *Module) []string {
	var names []string
	seen := map[*Module]bool{m: true}
	for queue := []*Module{m}; len(queue) > 0; queue = queue[1:] {
		for _, n := range queue[0].header.Names {
			names = append(names, n.Text)
		}
		for _, r := range queue[0].header.Reexports {
			if other, err := l.dependency(queue[0], r.Module); err == nil && !seen[other] {
				seen[other] = true
				queue = append(queue, other)
			}
		}
	}
	return names
}
