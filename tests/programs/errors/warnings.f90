! flags: -Wall -Wunused-parameter
! What is used or harmless gets no warning.
module tools
  implicit none
  private
  public :: work
  integer :: forgotten ! warning: 'forgotten' is never used \[-Wunused-value\]
  integer, parameter :: in_reserve = 1
contains
  subroutine work(x, spare)
    real(8), intent(in) :: x
    integer, intent(in) :: spare ! warning: unused-dummy-argument
    real :: single
    real(8) :: double
    character(3) :: short
    single = x ! warning: converting real\(8\) to real\(4\)
    single = 0.5d0
    double = single
    single = 2
    short = 'long' ! warning: character-truncation
    short = 'ab'
    double = 1 / 2 ! warning: integer-division
  end subroutine
  subroutine idle ! warning: unused-function
  end subroutine
end module

program warnings
  use tools
  call work(1d0, 0)
  if (command_argument_count() > 9) call takes_real(1) ! warning: argument 1 is integer\(4\) here and real\(4\) there
  print *, 'ok'
end program

subroutine takes_real(x) ! note
  print *, x
end subroutine
