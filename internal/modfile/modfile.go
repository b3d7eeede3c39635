// Package modfile keeps the interfaces of modules, in memory and in files.
//
// A file holds what its own module defines. It refers to the entities of other
// modules instead of copying them, so each type, variable and procedure has one
// identity in a compilation. Entities are decoded when they are first named.
package modfile

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"ferry/internal/ast"
	"ferry/internal/ir"
)

// Entity is what a name means. One name may be both a generic and a type or a specific procedure.
type Entity struct {
	Name      string // as declared
	Var       *ir.Var
	Proc      *ir.Proc
	Record    *ir.RecordType
	Template  *Template
	Namelist  *ir.Namelist
	Intrinsic string       // the intrinsic procedure that the name stands for
	Specifics []*ir.Proc   // of a generic
	Indirect  []*ir.Var    // the dummy procedures and pointers whose interfaces are among Specifics
	Pointer   *ir.Var      // the Cray pointer that says where Var lies
	Declared  *ir.Declared // what an OpenMP directive declares

	Generic  bool
	Abstract bool // Proc is an abstract interface
	Separate bool // Proc is a separate module procedure
}

// Template is a type with kind parameters, from which the checker makes a record for each set of values.
type Template struct {
	ID, Module string
	Def        *ast.TypeDef
	Uses       []Export // what the names in Def mean
}

// Export is a name with its meaning.
type Export struct {
	Name   string
	Entity *Entity
}

// Contents is what the checker says of a module.
type Contents struct {
	Parent    string   // of a submodule: the Name of its host
	Exports   []Export // a name appears once for each entity that it may mean
	Reexports []Reexport
}

// ID finds a module. One that is not marked Intrinsic is sought among the user's modules first.
type ID struct {
	Name      string
	Intrinsic bool
}

// Reexport passes on every name of another module except the Hidden ones.
type Reexport struct {
	Module ID
	Hidden []string
}

// Module is the interface of a module, or all that a module or submodule shows its submodules.
type Module struct {
	// Name is "m" for a module, "m@" for its view from its submodules, and "m@s" for a submodule.
	ID

	dir       string // of its file, if it was read from one
	sightings []sighting

	header  header
	body    []byte
	sum     uint32
	records []byte // the part of body that holds the objects
	objects []any  // those decoded so far
	found   map[string][]*Entity
}

// Parent returns the Name of a submodule's host.
func (m *Module) Parent() string { return m.header.Parent }

// FileName returns the name of m's file.
func (m *Module) FileName() string { return fileName(m.Name) }

func fileName(module string) string {
	if strings.Contains(module, "@") {
		return strings.TrimSuffix(module, "@") + ".smod"
	}
	return module + ".mod"
}

// file returns the contents of m's file in dir. It does not name dir, so that a build with one folder may lie anywhere.
func (m *Module) file(dir string, mapPath func(string) string) []byte {
	var elsewhere []sighting
	for _, s := range m.sightings {
		if s.Dir == dir {
			continue
		}
		if mapPath != nil {
			s.Dir = mapPath(s.Dir)
		}
		elsewhere = append(elsewhere, s)
	}
	e := &encoder{}
	e.value(reflect.ValueOf(elsewhere))
	return seal(append(e.data, m.body...))
}

// Write puts m's file in dir. It leaves a file that would not change alone, so that builds skip its users.
// mapPath, if not nil, changes the names of the other folders that the file records.
func Write(dir string, m *Module, mapPath func(string) string) error {
	path, data := filepath.Join(dir, m.FileName()), m.file(absolute(dir), mapPath)
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	temp, err := os.CreateTemp(filepath.Dir(path), m.FileName()+".*")
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Chmod(0o644), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	return nil
}
