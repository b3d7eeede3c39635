! expect: compile-error
module calls
  implicit none
  interface norm
    module procedure norm4, norm8
  end interface
  interface twin
    module procedure norm4
    module procedure again ! error: could not tell 'again' from 'norm4'
  end interface
contains
  real function norm4(v)
    real, intent(in) :: v(:)
    norm4 = sum(v)
  end function
  real function again(v)
    real, intent(in) :: v(:)
    again = sum(v)
  end function
  real(8) function norm8(v)
    real(8), intent(in) :: v(:)
    norm8 = sum(v)
  end function
  subroutine scale_by(v, factor, result)
    real(8), intent(in) :: v(:), factor
    real(8), intent(out), optional :: result
    factor = 2 ! error: INTENT\(IN\)
  end subroutine
  subroutine grow(v)
    real(8), allocatable :: v(:)
  end subroutine
  subroutine apply(f)
    procedure(norm4) :: f
  end subroutine
  subroutine mistakes(v, rest)
    real(8) :: v(3), rest(*), x
    call scale_by(v, 2.0) ! error: 'factor' of 'scale_by' must be real\(8\), not real\(4\)
    call scale_by(x, x) ! error: must be a rank-1 array, not a scalar
    call scale_by(v) ! error: 'factor' of 'scale_by' is missing
    call scale_by(v, x, x, x) ! error: takes 3 arguments, but is given 4
    call scale_by(v, facter=x) ! error: no argument 'facter'; did you mean 'factor'
    call scale_by(v, x, factor=x) ! error: given twice
    call scale_by(v, x, x + 1) ! error: must be given a variable
    call scale_by(rest, x) ! error: size is unknown
    call grow(v) ! error: must be allocatable
    call apply(norm8) ! error: its result must be real\(4\), not real\(8\)
    call norm8(v) ! error: is a function
    x = grow(v) ! error: is a subroutine
    x = norm([1, 2]) ! error: no specific procedure of 'norm' takes the arguments \(a rank-1 array of integer\(4\)\)
    call unknown(key=x) ! error: needs an explicit interface
  end subroutine
end module

subroutine shaped(a) ! note
  real :: a(:)
end subroutine

program main
  real :: a(3)
  call shaped(a) ! error: 'shaped' needs an explicit interface
end program
