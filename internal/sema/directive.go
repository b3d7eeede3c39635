package sema

import "ferry/internal/ast"

// directiveState is what the checks of directives keep from one to the next.
type directiveState struct{}

// executableDirective checks a directive among executable statements, with its body, and emits its IR.
func (c *checker) executableDirective(d *ast.Directive) {
	c.log.Unsupported(d.Span(), "this directive")
}

// declarativeDirective checks a directive of a specification part or an interface body, once all the part's
// names are resolved. What it emits follows the part's declarations; only a procedure or a BLOCK keeps that.
func (c *checker) declarativeDirective(d *ast.Directive) {
	c.log.Unsupported(d.Span(), "this directive")
}
