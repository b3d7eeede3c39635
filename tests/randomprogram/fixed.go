package randomprogram

// Checks is a module that the programs use. In a file of its own it is not inlined, which saves most of the time to optimize them.
const Checks = `module checks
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
  character(40) :: running
contains
  subroutine require(statement, holds)
    integer, intent(in) :: statement
    logical, intent(in) :: holds
    if (holds) return
    print '(2a, i0)', trim(running), ' went wrong at statement ', statement
    error stop
  end subroutine
  subroutine check_arrays(statement, z, a, m, r, n, expected)
    integer, allocatable, intent(in) :: z(:)
    integer, intent(in) :: statement, a(8), m(20), n, expected(n)
    type(cell), intent(in) :: r(6)
    call require(statement, size([z, a, m, r%x]) == n)
    call require(statement, all([z, a, m, r%x] == expected))
  end subroutine
  subroutine check_texts(statement, line, words, grown, expected)
    integer, intent(in) :: statement
    character(*), intent(in) :: line, words(4), grown, expected
    call require(statement, line//words(1)//words(2)//words(3)//words(4)//grown//'|' == expected)
  end subroutine
  subroutine check_bags(statement, bags, expected)
    integer, intent(in) :: statement
    type(bag), intent(in) :: bags(3)
    character(*), intent(in) :: expected
    call require(statement, shown(bags(1))//'|'//shown(bags(2))//'|'//shown(bags(3)) == expected)
  end subroutine
  subroutine check_grid(statement, grid, total, expected)
    integer, intent(in) :: statement, grid(37*6), total, expected(2)
    integer :: i
    call require(statement, all([total, sum(grid*[(i, i=1, size(grid))])] == expected))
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
  !> Each number is its own subscript, which the compiler cannot know.
  subroutine fill(k)
    integer, intent(out) :: k(-20:20)
    integer :: i
    k = [(i, i=-20, 20)]
  end subroutine
end module
`

// procedures are in the programs' own file, where they may be inlined.
const procedures = `module procedures
  use checks
  implicit none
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
`

// declarations start each program.
const declarations = `  use procedures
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
  call fill(k)
  p(3:) => a(7:0:-2)
  q => m(0:3, :)
  z = [integer ::]
`
