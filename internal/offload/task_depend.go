package offload

import (
	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

var dependenceKinds = map[string]abi.DependenceKind{
	"in": abi.DependIn, "out": abi.DependOut, "inout": abi.DependOut,
	"mutexinoutset": abi.DependMutex, "inoutset": abi.DependSet,
}

// dependenceOn returns the word for one item of a depend clause. A null item is omp_all_memory.
func dependenceOn(c *ir.Clause, item ir.Expr) ir.Expr {
	if c.Modified("depobj") {
		return ir.As(ir.Int64, item)
	}
	if ir.Root(item) == nil {
		return ir.I64(int64(abi.DependAll))
	}
	address := ir.As(ir.Int64, ir.Ask(ir.AddressOf, item))
	kind := dependenceKinds[c.Modifiers[len(c.Modifiers)-1]]
	return ir.Plus(ir.Times(address, ir.I64(abi.DependenceKinds)), ir.I64(int64(kind)))
}

// listDependences tells the runtime the dependences of the next task or wait.
func listDependences(d *ir.Directive) []ir.Stmt { return eachDependence(d, "ferry_task_depend") }

// eachDependence calls a routine with the word of each dependence.
func eachDependence(d *ir.Directive, routine string) (list []ir.Stmt) {
	for c, item := range d.Items(directive.OMPDepend) {
		list = append(list, ir.Iterate(c.Iterators, ir.RuntimeStmt(c.At, routine, dependenceOn(c, item)))...)
	}
	return list
}

func awaitDependences(d *ir.Directive) []ir.Stmt {
	if !d.Has(directive.OMPDepend) {
		return nil
	}
	return append(listDependences(d), taskStmt(d.At, "await"))
}

// ompDepobj sets a depend object, which is just such a word.
func ompDepobj(d *ir.Directive) []ir.Stmt {
	object := d.Object
	var word ir.Expr = ir.I64(0)
	if c := d.Clause(directive.OMPDepend); c != nil {
		word = dependenceOn(c, c.Args[0])
	}
	if kind := d.Keyword(directive.OMPUpdate); kind != "" {
		word = ir.Plus(ir.Binary(ir.And, object, ir.I64(-abi.DependenceKinds)), ir.I64(int64(dependenceKinds[kind])))
	}
	return stmts(ir.Set(d.At, object, word))
}
