! flags: -fopenacc -fopenmp
! devices: sim
! Code on a device reaches the device's copy of a common block, a link variable and its host's variables.
module linked
  implicit none
  integer :: big(100), other(4)
  !$acc declare link(big)
  !$omp declare target link(other)
contains
  subroutine bump()
    !$acc routine seq
    big(3) = big(3) + 1
  end subroutine
  subroutine double()
    !$omp declare target
    other = 2*other
  end subroutine
end module

subroutine scale()
  integer :: factor, values(3)
  common /state/ factor, values
  !$acc declare create(/state/)
  !$acc routine seq
  values = factor*values
end subroutine

program declare_common_and_link
  use linked
  implicit none
  integer :: factor, values(3), counter, z(50000)
  common /state/ factor, values
  common /counts/ counter
  !$acc declare create(/state/)
  !$omp declare target(/counts/)

  factor = 2; values = [1, 2, 3]
  !$acc update device(/state/)
  factor = 0
  !$acc serial
  call scale()
  !$acc end serial
  if (values(3) /= 3) error stop 1
  !$acc update self(values)
  if (any(values /= [2, 4, 6])) error stop 2

  counter = 5
  !$omp target update to(counter)
  !$omp target
  counter = counter + 1
  !$omp end target
  if (counter /= 5) error stop 3
  !$omp target update from(counter)
  if (counter /= 6) error stop 4

  big = 1; other = 1
  !$acc data copy(big(2:9))
  big(3) = 50
  !$acc serial
  call bump()
  !$acc end serial
  !$acc end data
  call bump()
  !$omp target map(to: other)
  call double()
  !$omp end target
  if (big(3) /= 3 .or. any(other /= 1)) error stop 5

  z = 9
  !$acc data copyout(zero: z)
  !$acc serial
  z(2) = z(2) + 1
  !$acc end serial
  !$acc end data
  if (sum(z) /= 1) error stop 6
  call host(4)
  print '(a)', 'ok'
end program

subroutine host(n)
  integer :: n, a(n), i
  a = 1
  !$acc parallel loop copy(a)
  do i = 1, n
    call add(i)
  end do
  if (any(a /= [2, 3, 4, 5])) error stop 7
contains
  subroutine add(k)
    a(k) = a(k) + k
  end subroutine
end subroutine
