! The GNU extensions RAND, IRAND and SRAND: Park and Miller's minimal standard generator.
module ferry_minimal_standard
  implicit none
  integer(8), parameter :: multiplier = 16807, modulus = 2147483647
  integer(8) :: state = 1
end module

subroutine ferry_srand(seed)
  use ferry_minimal_standard
  implicit none
  integer, value :: seed
  integer, parameter :: instead_of_zero = 123459876
  state = merge(seed, instead_of_zero, seed /= 0)
end subroutine

! A flag of 0 goes on, 1 starts again, and any other is a seed.
integer function ferry_irand(flag)
  use ferry_minimal_standard
  implicit none
  integer, value :: flag
  if (flag /= 0) call srand(merge(0, flag, flag == 1))
  state = modulo(multiplier * state, modulus)
  ferry_irand = int(state)
end function

real function ferry_rand(flag)
  implicit none
  integer, value :: flag
  ferry_rand = real(shiftr(irand(flag) - 1, 9)) * 0.5**22
end function
