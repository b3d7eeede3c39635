! flags: -fopenmp
! A declared reduction comes with its module, even through ONLY and a private module between.
module boxes
  implicit none
  type :: box
    real :: low = huge(1.), high = -huge(1.)
  end type
  type :: list
    integer, allocatable :: items(:)
  end type
  !$omp declare reduction(+ : box : omp_out = box(min(omp_out%low, omp_in%low), max(omp_out%high, omp_in%high)))
  !$omp declare reduction(join : list : append(omp_out, omp_in)) initializer(empty(omp_priv))
  !$omp declare reduction(join : character(*) : omp_out = max(omp_out, omp_in)) initializer(omp_priv = omp_orig)
contains
  subroutine append(to, from)
    type(list), intent(inout) :: to
    type(list), intent(in) :: from
    to%items = [to%items, from%items]
  end subroutine
  subroutine empty(l)
    type(list), intent(inout) :: l
    l%items = [integer ::]
  end subroutine
end module

module between
  use boxes
  private
  public :: box, list
end module

program declared_reductions
  use between, only: box, list
  implicit none
  !$omp declare reduction(gcd : integer, integer(8) : omp_out = divisor(int(omp_out), int(omp_in)))
  type(box) :: whole, parity(0:1)
  type(list) :: squares
  character(3) :: word
  integer :: i, g
  integer(8) :: h

  !$omp target teams distribute parallel do reduction(+: whole, parity)
  do i = 1, 1000
    whole = box(min(whole%low, real(i)), max(whole%high, real(i)))
    parity(mod(i, 2))%high = max(parity(mod(i, 2))%high, real(i))
  end do
  if (whole%low /= 1 .or. whole%high /= 1000 .or. any(parity%high /= [1000, 999])) error stop 1

  squares%items = [0]; word = 'b'; g = 0; h = 0
  !$omp parallel do num_threads(3) reduction(join: squares, word) reduction(gcd: g, h)
  do i = 1, 9
    squares%items = [squares%items, i*i]
    word = max(word, achar(iachar('a') + i))
    g = divisor(g, 6*i + 6)
    h = divisor(int(h), 10*i)
  end do
  if (any(squares%items /= [(i*i, i=0, 9)]) .or. word /= 'j' .or. g /= 6 .or. h /= 10) error stop 2
  print '(a)', 'ok'
contains
  recursive pure integer function divisor(a, b) result(d)
    integer, intent(in) :: a, b
    d = a
    if (b /= 0) d = divisor(b, mod(a, b))
  end function
end program
