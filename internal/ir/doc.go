// Package ir is Ferry's typed intermediate representation: trees of statements
// and expressions over variables that keep their Fortran attributes.
//
// It has two levels. At the array level, which the checker produces, any
// expression may be an array, a string or a record, and assignment, allocation
// and calls mean all that Fortran says. At the loop level, expressions compute
// scalars of intrinsic type; arrays, strings and records appear only as
// designators, and every temporary and clean-up is spelled out. A node's
// comment says so if it belongs to one level alone.
//
// Expressions are immutable and may be shared. Statements are not shared, and
// passes change them in place. Descriptors are opaque: a Query asks about them.
package ir
