! flags: -fopenacc
! devices: host
! expect: fail
! stderr: no parts
! A value that is the same in all iterations is not computed ahead of the test that guards it.
program stop_before_division
  implicit none
  integer, parameter :: n = 100
  integer, volatile :: unknown = 0
  integer :: i, k, parts, whole
  real :: a(n, n)

  parts = unknown
  whole = unknown + n
  a = 1
  !$acc parallel loop
  do i = 1, n
    block
      integer :: rows
      if (parts == 0) error stop 'no parts'
      rows = whole/parts
      do k = 2, rows
        a(i, k) = a(i, k - 1) + 1
      end do
    end block
  end do
  print *, sum(a)
end program
