! flags: -fopenacc
! A kernel calls the procedure that the host has chosen, and the host the one that a kernel has.
module formulas
  implicit none
  abstract interface
    real function formula(x)
      real, intent(in) :: x
    end function
  end interface
  type :: model
    procedure(formula), pointer, nopass :: f => halved
  end type
  procedure(formula), pointer :: current => null()
  real :: factor(1) = 2
contains
  real function scaled(x)
    real, intent(in) :: x
    scaled = factor(1)*x
  end function

  real function halved(x)
    real, intent(in) :: x
    halved = x/2
  end function

  real function through_current(x)
    real, intent(in) :: x
    through_current = current(x)
  end function

  real function at_one(f)
    procedure(formula) :: f
    at_one = f(1.)
  end function

  real function line_at_one(slope)
    real, intent(in) :: slope
    line_at_one = at_one(line) + line(0.)
  contains
    real function line(x)
      real, intent(in) :: x
      line = slope*x + 1
    end function
  end function

  subroutine apply(f, a, g)
    real, external :: f
    procedure(formula), optional :: g
    real :: a(:)
    integer :: i
    !$acc parallel loop
    do i = 1, size(a)
      a(i) = f(a(i))
      if (present(g)) a(i) = g(a(i))
    end do
  end subroutine
end module

program procedure_pointers
  use formulas
  implicit none
  type(model) :: models(2)
  procedure(formula), pointer :: p
  real :: a(2), shift
  logical :: same(2)
  integer :: i

  a = [4, 8]
  shift = 1
  call apply(shifted, a)
  !$acc data copyin(factor)
  call apply(halved, a, scaled)
  !$acc end data
  if (any(a /= [5, 9])) error stop 1

  models(2)%f => scaled
  p => shifted
  current => scaled
  !$acc parallel loop copy(models)
  do i = 1, 2
    a(i) = through_current(p(models(i)%f(a(i))))
    same(i) = associated(models(i)%f, scaled)
    models(i)%f => p
    if (i == 2) models(i)%f => halved
  end do
  if (any(a /= [7, 38]) .or. same(1) .or. .not. same(2)) error stop 2
  if (models(1)%f(2.) /= 3 .or. models(2)%f(2.) /= 1) error stop 3

  !$acc serial
  block
    type(model) :: own
    a(1) = own%f(6.)
    same(1) = associated(own%f, halved)
  end block
  !$acc end serial
  if (a(1) /= 3 .or. .not. same(1)) error stop 4

  !$acc parallel loop
  do i = 1, 2
    a(i) = line_at_one(real(i))
  end do
  if (any(a /= [3, 4])) error stop 5
  print '(a)', 'ok'
contains
  real function shifted(x)
    real, intent(in) :: x
    shifted = x + shift
  end function
end program
