package modfile

import (
	"encoding/binary"
	"math"
	"reflect"
)

// decoder reads a header or one record. After an error it reads zeros.
type decoder struct {
	library *Library
	module  *Module
	data    []byte
	err     error
}

// object returns the object of pointer type t that m's file refers to, decoding it if need be.
func (l *Library) object(m *Module, r ref, t reflect.Type) (any, error) {
	if r.Need != 0 {
		var err error
		if m, err = l.needed(m, r.Need); err != nil {
			return nil, err
		}
	}
	if r.Index < 0 || r.Index >= len(m.objects) || uint(m.header.Offsets[r.Index]) > uint(len(m.records)) {
		return nil, unusable(m.FileName(), errDamaged)
	}
	if object := m.objects[r.Index]; object != nil {
		if reflect.TypeOf(object) != t {
			return nil, unusable(m.FileName(), errDamaged)
		}
		return object, nil
	}
	// The object is known before it is filled in, as its parts may lead back to it.
	object := reflect.New(t.Elem())
	m.objects[r.Index] = object.Interface()
	l.homes[object.Interface()] = home{m, r.Index}
	d := &decoder{library: l, module: m, data: m.records[m.header.Offsets[r.Index]:]}
	d.value(object.Elem())
	return object.Interface(), d.err
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err, d.data = err, nil
	}
}

func (d *decoder) damaged() {
	if d.module == nil {
		d.fail(errDamaged)
	} else {
		d.fail(unusable(d.module.FileName(), errDamaged))
	}
}

func (d *decoder) unsigned() uint64 {
	value, size := binary.Uvarint(d.data)
	d.skip(size)
	return value
}

func (d *decoder) signed() int64 {
	value, size := binary.Varint(d.data)
	d.skip(size)
	return value
}

func (d *decoder) skip(size int) {
	if size <= 0 {
		d.damaged()
		return
	}
	d.data = d.data[size:]
}

// count reads a number that cannot be above limit.
func (d *decoder) count(limit int) int {
	n := d.unsigned()
	if n > uint64(max(limit, 0)) {
		d.damaged()
		return 0
	}
	return int(n)
}

func (d *decoder) bytes() []byte {
	n := min(d.count(len(d.data)), len(d.data))
	data := d.data[:n]
	d.data = d.data[n:]
	return data
}

func (d *decoder) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case isOmitted(v.Type()):
	case v.CanUint():
		v.SetUint(d.unsigned())
	case v.CanInt():
		v.SetInt(d.signed())
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(d.unsigned()))
	case kind == reflect.Bool:
		v.SetBool(d.count(1) == 1)
	case kind == reflect.String:
		v.SetString(string(d.bytes()))
	case kind == reflect.Slice:
		d.slice(v)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			d.value(v.Field(i))
		}
	case kind == reflect.Interface:
		d.node(v)
	case kind == reflect.Pointer && d.count(1) == 1:
		d.pointer(v)
	}
}

func (d *decoder) slice(v reflect.Value) {
	if n := d.count(len(d.data)); n > 0 {
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		for i := range n {
			d.value(v.Index(i))
		}
	}
}

func (d *decoder) node(v reflect.Value) {
	i := d.count(len(nodes))
	if i == 0 {
		return
	}
	node := reflect.New(reflect.TypeOf(nodes[i-1]).Elem())
	if !node.Type().AssignableTo(v.Type()) {
		d.damaged()
		return
	}
	d.value(node.Elem())
	v.Set(node)
}

func (d *decoder) pointer(v reflect.Value) {
	if hasIdentity(v.Type()) {
		var r ref
		d.value(reflect.ValueOf(&r).Elem())
		if object, err := d.library.object(d.module, r, v.Type()); err != nil {
			d.fail(err)
		} else {
			v.Set(reflect.ValueOf(object))
		}
		return
	}
	v.Set(reflect.New(v.Type().Elem()))
	if !isBigNumber(v.Type()) {
		d.value(v.Elem())
	} else if v.Interface().(bigNumber).GobDecode(d.bytes()) != nil {
		d.damaged()
	}
}
