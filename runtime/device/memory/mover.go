package memory

import "unsafe"

// maxPieces bounds the list of copies that a backend must stage at once.
const maxPieces = 8192

// A Direction says which way a copy goes.
type Direction uint8

// The directions.
const (
	ToDevice Direction = iota
	ToHost
)

// A Mover gathers copies into batches, which take effect in the order given.
type Mover struct {
	Transfers int64    // calls to the backend
	Bytes     [2]int64 // by Direction

	backend   Backend
	direction Direction
	pending   []Piece

	unfinished bool // Finish has something to do
	atFinish   func()
}

// NewMover returns a mover with nothing pending.
func NewMover(backend Backend) *Mover { return &Mover{backend: backend} }

// Add queues a copy. Both ends must stay valid until the next Flush.
func (m *Mover) Add(direction Direction, host unsafe.Pointer, device, bytes uintptr) {
	if direction != m.direction || len(m.pending) == maxPieces {
		m.Flush()
		m.direction = direction
	}
	m.Bytes[direction] += int64(bytes)
	m.pending, m.unfinished = append(m.pending, Piece{host, device, bytes}), true
}

// AtFinish has the next Finish call done, after the copies.
func (m *Mover) AtFinish(done func()) { m.atFinish, m.unfinished = done, true }

// Finish ends a directive's copies. Most directives have none, and for those it is one test in line.
func (m *Mover) Finish() {
	if m.unfinished {
		m.finish()
	}
}

func (m *Mover) finish() {
	m.Flush()
	m.unfinished = false
	if done := m.atFinish; done != nil {
		m.atFinish = nil
		done()
	}
}

// Flush carries out the queued copies.
func (m *Mover) Flush() {
	if len(m.pending) == 0 {
		return
	}
	if m.direction == ToDevice {
		m.backend.Write(m.pending)
	} else {
		m.backend.Read(m.pending)
	}
	m.Transfers++
	m.pending = m.pending[:0]
}
