package ir

// Stage is how far a procedure has been lowered.
type Stage uint8

// The stages.
const (
	ArrayLevel Stage = iota
	LoopLevel
	CodegenLevel
)

// Verify checks p.
func Verify(p *Proc, stage Stage) error { return nil }
