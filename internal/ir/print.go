package ir

import "io"

// Print writes u as text.
func Print(w io.Writer, u *Unit) error { return nil }

// Format returns e as text.
func Format(e Expr) string { return Spelling(e) }
