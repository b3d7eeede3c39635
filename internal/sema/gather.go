package sema

import (
	"ferry/internal/ast"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// declaration is all that a specification part says of one name.
type declaration struct {
	at          source.Span
	typ         *ast.TypeSpec
	length      ast.Expr // name*length
	shape       *ast.ArraySpec
	coshape     *ast.ArraySpec
	init        ast.Expr
	pointerInit bool
	attrs       uint64 // a bit for each ast.AttrKind
	intent      ast.Intent
	bind        *ast.Attr
	unchecked   bool // NO_ARG_CHECK

	dummy, result bool
	common        *commonBlock
	crayPointer   *ast.Name // of a pointee
	isCrayPointer bool
	enumerator    bool
	previous      *symbol // the enumerator before

	iface     *ast.Name // PROCEDURE(iface)
	body      *unit     // an interface body or a subprogram
	typeDef   *ast.TypeDef
	generic   bool
	specifics []*ast.Name
	namelist  []*ast.Name
}

func (d *declaration) has(kind ast.AttrKind) bool { return d.attrs&(1<<kind) != 0 }
func (d *declaration) set(kind ast.AttrKind)      { d.attrs |= 1 << kind }

// describesData reports whether d says anything that only a variable or an external procedure can have.
func (d *declaration) describesData() bool {
	return d.typ != nil || d.shape != nil || d.init != nil || d.common != nil || d.dummy || d.result || d.attrs != 0
}

// specification is what a specification part says that is not about one name.
type specification struct {
	saveAll          bool
	privateByDefault bool
	private          map[string]bool // by name, for those whose access is stated
	accessed         []*ast.GenericSpec
	commons          []*commonBlock
	equivalences     [][]ast.Expr
	data             []*ast.DataSet
	interfaces       []*unit
	// later holds the statements that need every name resolved.
	later []ast.Stmt
}

// declare returns the symbol of the innermost scope that a declaration of name adds to.
func (c *checker) declare(name *ast.Name) *symbol {
	sym := c.scope.names[name.Text]
	if sym == nil {
		sym = c.scope.add(name.Text, name.Span())
	}
	if sym.decl == nil {
		sym.decl = &declaration{at: name.Span()}
	}
	return sym
}

func (c *checker) redeclared(sym *symbol, name *ast.Name) {
	c.log.Error(name.Span(), "'%s' is already declared", name.Text).Note(sym.decl.at, "it is declared here")
}

// gather reads a specification part into the innermost scope. It evaluates nothing.
func (c *checker) gather(spec []ast.Stmt) {
	var uses []*ast.Use
	for _, s := range spec {
		if use, ok := s.(*ast.Use); ok {
			uses = append(uses, use)
		}
	}
	c.useModules(uses)
	for _, s := range spec {
		c.gatherStmt(s)
	}
}

func (c *checker) gatherStmt(s ast.Stmt) {
	spec := &c.scope.spec
	switch s := s.(type) {
	case *ast.Use, *ast.Format, *ast.Entry:
	case *ast.Import:
		c.gatherImport(s)
	case *ast.Implicit:
		c.gatherImplicit(s)
	case *ast.TypeDecl:
		c.gatherTypeDecl(s)
	case *ast.AttrStmt:
		c.gatherAttrStmt(s)
	case *ast.Access:
		c.gatherAccess(s)
	case *ast.Parameter:
		for _, e := range s.Entities {
			c.addAttr(c.gatherEntity(e), &ast.Attr{Loc: e.Loc, Kind: ast.AttrParameter})
		}
	case *ast.ProcDecl:
		c.gatherProcDecl(s)
	case *ast.TypeDef:
		c.gatherTypeDef(s)
	case *ast.Interface:
		c.gatherInterface(s)
	case *ast.Generic:
		c.gatherGeneric(s.Spec, s.Names)
		if s.Access != nil {
			c.setAccess(s.Spec.Name, s.Access.Span(), s.Access.Kind == ast.AttrPrivate)
		}
	case *ast.Enum:
		c.gatherEnum(s)
	case *ast.Common:
		c.gatherCommon(s)
	case *ast.Namelist:
		c.gatherNamelist(s)
	case *ast.Equivalence:
		c.gatherEquivalence(s)
	case *ast.Data:
		spec.data = append(spec.data, s.Sets...)
	case *ast.CrayPointer:
		c.gatherCrayPointers(s)
	case *ast.CompilerAttributes:
		c.gatherCompilerAttributes(s)
	default:
		spec.later = append(spec.later, s)
	}
}

func (c *checker) gatherImport(s *ast.Import) {
	if c.scope.parent == nil {
		c.log.Error(s.Span(), "IMPORT belongs in an interface body, a contained procedure or a BLOCK")
		return
	}
	switch {
	case s.Kind == ast.ImportAll, s.Kind == ast.ImportPlain && len(s.Names) == 0:
		c.scope.imports = nil
	case s.Kind != ast.ImportPlain && c.scope.imports == nil:
		c.scope.imports = map[string]bool{}
	}
	for _, name := range s.Names {
		if c.scope.imports != nil {
			c.scope.imports[name.Text] = true
		}
	}
	c.scope.spec.later = append(c.scope.spec.later, s)
}

// gatherEntity notes what follows a declared name.
func (c *checker) gatherEntity(e *ast.Entity) *symbol {
	sym := c.declare(e.Name)
	d := sym.decl
	if e.Shape != nil && d.shape != nil {
		c.log.Error(e.Shape.Span(), "'%s' already has dimensions", sym.name)
	}
	if e.Init != nil && d.init != nil {
		c.log.Error(e.Init.Span(), "'%s' already has a value", sym.name)
	}
	d.shape, d.coshape, d.length = firstSet(d.shape, e.Shape), firstSet(d.coshape, e.Coshape), firstSet(d.length, e.Len)
	if e.Init != nil {
		d.init, d.pointerInit = e.Init, e.PointerInit
	}
	if e.Data != nil {
		c.scope.spec.data = append(c.scope.spec.data, &ast.DataSet{Loc: e.Loc, Objects: []ast.Expr{e.Name}, Values: e.Data})
	}
	return sym
}

func (c *checker) gatherTypeDecl(s *ast.TypeDecl) {
	for _, e := range s.Entities {
		if sym := c.declare(e.Name); sym.decl.typ != nil {
			c.redeclared(sym, e.Name)
			continue
		}
		sym := c.gatherEntity(e)
		sym.decl.typ, sym.decl.at = s.Type, e.Name.Span()
		for _, attr := range s.Attrs {
			c.addAttr(sym, attr)
		}
	}
}

func (c *checker) addAttr(sym *symbol, attr *ast.Attr) {
	d := sym.decl
	switch kind := attr.Kind; {
	case kind == ast.AttrPublic || kind == ast.AttrPrivate:
		c.setAccess(sym.name, attr.Span(), kind == ast.AttrPrivate)
	case kind == ast.AttrDimension:
		d.shape = firstSet(d.shape, attr.Shape)
	case kind == ast.AttrCodimension:
		d.coshape = firstSet(d.coshape, attr.Shape)
	case kind == ast.AttrStatic:
		d.set(ast.AttrSave)
	case d.has(kind) && kind != ast.AttrSave && kind != ast.AttrVolatile && kind != ast.AttrAsynchronous:
		c.log.Error(attr.Span(), "'%s' already has the %s attribute", sym.name, keyword(kind))
	case kind == ast.AttrIntent:
		d.intent = attr.Intent
		d.set(kind)
	case kind == ast.AttrBind:
		d.bind = attr
		d.set(kind)
	default:
		d.set(kind)
	}
}

func (c *checker) gatherAttrStmt(s *ast.AttrStmt) {
	spec := &c.scope.spec
	if kind := s.Attr.Kind; kind == ast.AttrVolatile || kind == ast.AttrAsynchronous {
		// These may be given to a variable of another scope, which is known only at the end.
		spec.later = append(spec.later, s)
		return
	}
	spec.saveAll = spec.saveAll || len(s.Entities)+len(s.Commons) == 0
	for _, e := range s.Entities {
		c.addAttr(c.gatherEntity(e), s.Attr)
	}
	if len(s.Commons) > 0 {
		spec.later = append(spec.later, s)
	}
}

func (c *checker) gatherAccess(s *ast.Access) {
	if len(s.Items) == 0 && c.allowsAccess(s.Span()) {
		c.scope.spec.privateByDefault = s.Private
	}
	for _, item := range s.Items {
		c.setAccess(item.Name, item.Span(), s.Private)
	}
	c.scope.spec.accessed = append(c.scope.spec.accessed, s.Items...)
}

func (c *checker) allowsAccess(at source.Span) bool {
	if c.unit.node.Kind != ast.ModuleUnit {
		c.log.Error(at, "PUBLIC and PRIVATE belong only in a module's specification part")
	}
	return c.unit.node.Kind == ast.ModuleUnit
}

func (c *checker) setAccess(name string, at source.Span, private bool) {
	spec := &c.scope.spec
	if before, stated := spec.private[name]; stated && before != private {
		c.log.Error(at, "'%s' cannot be both PUBLIC and PRIVATE", name)
	} else if c.allowsAccess(at) {
		if spec.private == nil {
			spec.private = map[string]bool{}
		}
		spec.private[name] = private
	}
}

func (c *checker) gatherProcDecl(s *ast.ProcDecl) {
	for _, e := range s.Entities {
		sym := c.gatherEntity(e)
		if sym.decl.typ != nil && (s.Type != nil || s.Interface != nil) {
			c.redeclared(sym, e.Name)
			continue
		}
		sym.decl.iface, sym.decl.typ, sym.decl.at = s.Interface, firstSet(s.Type, sym.decl.typ), e.Name.Span()
		c.addAttr(sym, &ast.Attr{Loc: e.Loc, Kind: ast.AttrExternal})
		for _, attr := range s.Attrs {
			c.addAttr(sym, attr)
		}
	}
}

func (c *checker) gatherTypeDef(def *ast.TypeDef) {
	sym := c.declare(def.Name)
	if sym.decl.typeDef != nil || sym.decl.body != nil {
		c.redeclared(sym, def.Name)
		return
	}
	sym.decl.typeDef = def
	for _, attr := range def.Attrs {
		if attr.Kind == ast.AttrPublic || attr.Kind == ast.AttrPrivate {
			c.addAttr(sym, attr)
		}
	}
	c.announceType(sym, def)
}

func (c *checker) gatherInterface(s *ast.Interface) {
	names := s.Procedures
	for _, body := range s.Bodies {
		u := c.newUnit(body, c.unit, true)
		c.scope.spec.interfaces = append(c.scope.spec.interfaces, u)
		sym := c.declareSubprogram(body.Name, u)
		sym.Abstract, sym.Separate = s.Abstract, u.hasPrefix(ast.AttrModule)
		names = append(names[:len(names):len(names)], body.Name)
	}
	if s.Spec != nil {
		c.gatherGeneric(s.Spec, names)
	} else if len(s.Procedures) > 0 {
		c.log.Error(s.Procedures[0].Span(), "only a generic interface can list procedures")
	}
}

func (c *checker) declareSubprogram(name *ast.Name, u *unit) *symbol {
	sym := c.declare(name)
	if sym.decl.body != nil || sym.decl.typeDef != nil {
		c.redeclared(sym, name)
	} else {
		sym.decl.body = u
	}
	return sym
}

func (c *checker) gatherGeneric(spec *ast.GenericSpec, names []*ast.Name) {
	sym := c.declare(&ast.Name{Loc: spec.Loc, Text: spec.Name})
	sym.decl.generic, sym.decl.specifics = true, append(sym.decl.specifics, names...)
}

func (c *checker) gatherEnum(s *ast.Enum) {
	var previous *symbol
	for _, e := range s.Enumerators {
		if sym := c.declare(e.Name); sym.decl.describesData() {
			c.redeclared(sym, e.Name)
			continue
		}
		sym := c.gatherEntity(e)
		sym.decl.enumerator, sym.decl.previous, previous = true, previous, sym
		sym.decl.set(ast.AttrParameter)
	}
}

func (c *checker) gatherNamelist(s *ast.Namelist) {
	for _, group := range s.Groups {
		d := c.declare(group.Name).decl
		for _, e := range group.Entities {
			d.namelist = append(d.namelist, e.Name)
		}
	}
}

func (c *checker) gatherCrayPointers(s *ast.CrayPointer) {
	for _, pair := range s.Pairs {
		c.declare(pair.Pointer).decl.isCrayPointer = true
		c.gatherEntity(pair.Pointee).decl.crayPointer = pair.Pointer
	}
}

// gatherCompilerAttributes acts on NO_ARG_CHECK. The others choose among calling conventions that
// are all one on this platform, or silence warnings.
func (c *checker) gatherCompilerAttributes(s *ast.CompilerAttributes) {
	for _, attr := range s.Attrs {
		switch attr.Text {
		case "no_arg_check":
			for _, name := range s.Names {
				c.declare(name).decl.unchecked = true
			}
		case "weak":
			c.log.Unsupported(attr.Span(), "the attribute WEAK")
		}
	}
}

// finishSpecification resolves every name of the innermost scope, and acts on the statements that needed that.
func (c *checker) finishSpecification() {
	s := c.scope
	c.findAccessedNames()
	// Resolving a name can add others that are typed implicitly.
	for i := 0; i < len(s.order); i++ {
		if sym := s.order[i]; sym.decl != nil {
			c.resolve(sym, sym.at)
		}
	}
	for _, u := range s.spec.interfaces {
		c.checkInterfaceBody(u)
	}
	for _, sym := range s.order {
		if sym.decl != nil && !sym.broken {
			c.checkResolved(sym)
		}
	}
	c.layOutAreas()
	for _, stmt := range s.spec.later {
		c.lateDeclaration(stmt)
	}
	for _, set := range s.spec.data {
		c.dataSet(set)
	}
}

// findAccessedNames gives a symbol to each name in a PUBLIC or PRIVATE statement.
func (c *checker) findAccessedNames() {
	for _, item := range c.scope.spec.accessed {
		name := &ast.Name{Loc: item.Loc, Text: item.Name}
		switch {
		case c.find(c.scope, name) != nil:
		case item.Kind == ast.GenericName:
			c.implicitVariable(name)
		default:
			c.gatherGeneric(item, nil)
		}
	}
}

// checkResolved makes the checks that need the interfaces of procedures.
func (c *checker) checkResolved(sym *symbol) {
	if def := sym.decl.typeDef; def != nil && sym.Record != nil {
		c.define(sym.Record)
		c.checkBindings(sym.Record, def)
	}
	if sym.decl.typeDef != nil && sym.Template != nil {
		c.closeTemplate(sym.Template)
	}
	if sym.decl.generic {
		c.checkGeneric(sym)
	}
}

func (c *checker) lateDeclaration(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.Directive:
		c.declarativeDirective(s)
	case *ast.Assign:
		if !c.defineStatementFunction(s) {
			c.log.Error(s.Span(), "an assignment cannot come before a declaration")
		}
	case *ast.AttrStmt:
		c.lateAttribute(s)
	case *ast.Import:
		for _, name := range s.Names {
			if c.find(c.scope.parent, name) == nil {
				c.undeclared(name, "")
			}
		}
	default:
		c.log.Error(s.Span(), "this statement cannot be among declarations")
	}
}

func (c *checker) lateAttribute(s *ast.AttrStmt) {
	for _, name := range s.Commons {
		c.commonBlock(name)
	}
	if s.Attr.Kind != ast.AttrVolatile && s.Attr.Kind != ast.AttrAsynchronous {
		return
	}
	for _, e := range s.Entities {
		if ref, ok := c.designator(e.Name).(*ir.VarRef); ok && ref.Var.Storage != ir.Constant {
			c.grant(ref.Var, e.Name.Text, variableAttrs[s.Attr.Kind])
		} else if sym := c.lookup(e.Name); sym != nil && sym.Var != nil {
			c.misused(sym, e.Span(), "a variable")
		}
	}
}
