package randomprogram

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const declarations = `module procedures
  implicit none
  type :: cell
    integer(1) :: pad = 0
    integer :: x
  end type
  type :: bag
    integer, allocatable :: items(:)
    character(:), allocatable :: tag
    type(bag), allocatable :: next
  end type
contains
  pure integer function damped(x, y)
    !$acc routine seq
    !$omp declare target
    integer, intent(in) :: x, y
    damped = mod(3*x + y, 101)
  end function
  function bracketed(text)
    character(*), intent(in) :: text
    character(len(text) + 2) :: bracketed
    bracketed = '<'//text//'>'
  end function
  type(bag) function wrapped(inner)
    type(bag), intent(in) :: inner
    wrapped%next = inner
  end function
  subroutine empty(b)
    type(bag), intent(out) :: b
  end subroutine
  recursive function shown(b) result(text)
    type(bag), intent(in) :: b
    character(:), allocatable :: text
    integer :: i
    text = ''
    if (allocated(b%items)) then
      text = '#'
      do i = 1, size(b%items)
        text = text//achar(48 + b%items(i))
      end do
    end if
    if (allocated(b%tag)) text = text//'='//b%tag
    text = text//';'
    if (allocated(b%next)) text = text//shown(b%next)
  end function
  elemental integer function blend(x, y)
    integer, intent(in) :: x, y
    blend = mod(2*x + y, 31)
  end function
  pure function reversed(x) result(y)
    integer, intent(in) :: x(:)
    integer, allocatable :: y(:)
    y = x(size(x):1:-1)
  end function
  pure function reversed_packed(x, n) result(y)
    integer, intent(in) :: n, x(n)
    integer :: y(n)
    y = x(n:1:-1)
  end function
  subroutine add_positions(x, n)
    integer :: n, x(n), i
    x = x + [(i, i=1, n)]
  end subroutine
end module
program random
  use procedures
  implicit none
  integer, target :: a(0:7), m(-1:3, 4)
  integer, pointer :: p(:), q(:, :)
  integer, allocatable :: z(:)
  type(cell) :: r(6)
  character(12) :: line = ''
  character(5) :: words(4) = ''
  character(:), allocatable :: grown
  type(bag) :: bags(3)
  integer :: grid(37, 6) = 0, work(6), j, s, t, total
  integer :: k(-20:20), i
  grown = ''
  k = [(i + command_argument_count(), i=-20, 20)]
  p(3:) => a(7:0:-2)
  q => m(0:3, :)
  z = [integer ::]
`

// writer writes one program.
type writer struct {
	*rand.Rand
	out strings.Builder
	// variables starts with the allocatable, and those that own storage come before the pointers.
	variables []variable
	texts     texts
	bags      [bagCount]bag
	grid      [columns][levels + 1]int
	statement int // the number of the one being written
}

const owners = 4

// Write returns a program with the given number of statements, which prints "ok" if they all do what they should.
func Write(seed uint64, statements int) string {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 0))}
	w.out.WriteString(declarations)
	w.texts.line = padded("", lineLength)
	for i := range w.texts.words {
		w.texts.words[i] = padded("", wordLength)
	}
	a, m := storage("a", []int{8}, 0), storage("m", []int{5, 4}, -1, 1)
	p := variable{"p", []int{4}, []int{3}, []*int{a.places[7], a.places[5], a.places[3], a.places[1]}}
	q := variable{text: "q", shape: []int{4, 4}, lower: []int{1, 1}}
	for column := range slices.Chunk(m.places, 5) {
		q.places = append(q.places, column[1:]...)
	}
	w.variables = []variable{storage("z", []int{0}, 1), a, m, storage("r%x", []int{6}, 1), p, q}
	w.keepSmall(true)
	for w.statement = range statements {
		pick(w, w.arrayStatement, w.arrayStatement, w.arrayStatement, w.textStatement, w.textStatement, w.recordStatement, w.recordStatement, w.parallelLoop)()
	}
	w.line("print '(a)', 'ok'\nend program")
	return w.out.String()
}

func pick[T any](w *writer, choices ...T) T { return choices[w.IntN(len(choices))] }

// require stops the program, with the number of the statement, unless a condition holds.
func (w *writer) require(format string, args ...any) {
	w.line("if (.not. (%s)) error stop %d", fmt.Sprintf(format, args...), w.statement)
}

func (w *writer) arrayStatement() {
	w.keepSmall(false)
	pick(w, w.assign, w.assign, w.assign, w.where, w.forall, w.call, w.reallocate)()
	for _, v := range w.variables[:owners] {
		w.require("size(%s) == %d", v.text, len(v.places))
		w.require("all([%s] == %s)", v.text, list(v.value().elems))
	}
}

func storage(name string, shape []int, lower ...int) variable {
	v := variable{text: name, shape: shape, lower: lower}
	for range size(shape) {
		v.places = append(v.places, new(int))
	}
	return v
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(&w.out, "  "+format+"\n", args...) }

// keepSmall gives new values to any variable that could overflow, or to all.
func (w *writer) keepSmall(all bool) {
	const limit = 99
	for _, v := range w.variables[:owners] {
		if all || slices.ContainsFunc(v.places, func(p *int) bool { return max(*p, -*p) > limit }) {
			for _, p := range v.places {
				*p = w.IntN(40) - 20
			}
			w.line("%s = reshape(%s, %s)", v.text, list(v.value().elems), list(v.shape))
		}
	}
}

// store assigns to the elements that mask selects, or to all if it has none.
func store(to variable, value array, mask ...int) {
	for i, p := range to.places {
		if len(mask) == 0 || mask[i] == 1 {
			*p = value.elems[i%len(value.elems)]
		}
	}
}

func (w *writer) target() variable {
	for {
		if to := w.section(w.shape(1 + w.IntN(2))); to.text != "z" {
			return to
		}
	}
}

func (w *writer) assign() {
	to := w.target()
	value := w.conformable(to.shape, w.IntN(4))
	w.line("%s = %s", to.text, value.text)
	store(to, value)
}

func (w *writer) where() {
	to := w.target()
	mask := w.mask(to.shape, w.IntN(2))
	w.line("where (%s)", mask.text)
	for branch := range 1 + w.IntN(2) {
		if branch > 0 {
			w.line("elsewhere")
			for i := range mask.elems {
				mask.elems[i] ^= 1
			}
		}
		value := w.conformable(to.shape, w.IntN(3))
		w.line("  %s = %s", to.text, value.text)
		store(to, value, mask.elems...)
	}
	w.line("end where")
}

func (w *writer) forall() {
	a, p := w.variables[1], w.variables[owners]
	offset, threshold := w.IntN(5), w.expr(nil, 0)
	w.line("forall (i=0:3, a(i + 1) > %s) a(i + %s) = p(6 - i) + i", threshold.text, w.number(offset))
	before, source := a.value(), p.value()
	for i := range 4 {
		if before.elems[i+1] > threshold.elems[0] {
			*a.places[i+offset] = source.elems[3-i] + i
		}
	}
}

func (w *writer) call() {
	to := w.target()
	if strings.Contains(to.text, "[") {
		return
	}
	w.line("call add_positions(%s, %d)", to.text, len(to.places))
	for i, p := range to.places {
		*p += i + 1
	}
}

func (w *writer) reallocate() {
	value := w.expr(w.shape(1), w.IntN(3))
	if w.IntN(2) == 0 {
		mask, kept := w.mask(value.shape, 0), []int{}
		for i, x := range value.elems {
			kept = append(kept, slices.Repeat([]int{x}, mask.elems[i])...)
		}
		value = array{fmt.Sprintf("pack(%s, %s)", value.text, mask.text), []int{len(kept)}, kept}
	}
	// The parentheses make the lower bound 1.
	w.line("z = (%s)", value.text)
	w.variables[0] = storage("z", value.shape, 1)
	store(w.variables[0], value)
}
