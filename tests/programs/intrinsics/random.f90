! expect: pass
program random
  implicit none
  integer :: n, i, long_seed(33)
  integer, allocatable :: seed(:), again(:)
  real :: single(1000)
  real(8) :: x(1000), y(1000), z
  real(10) :: extended(100)
  real(16) :: quad(100)

  call random_seed(size=n)
  allocate (seed(n), again(n))
  if (n /= 8) error stop 1
  seed = [1, -2, 3, 4, 5, 6, 7, 8]
  call random_seed(put=seed)
  call random_seed(get=again)
  if (any(again /= seed)) error stop 2
  call random_number(x)
  if (x(1) /= 0.47107089936082125d0) error stop 3
  if (any(x < 0) .or. any(x >= 1) .or. abs(sum(x) - 500) > 40) error stop 4

  ! One at a time, and into a section, the numbers are the same.
  long_seed = 77
  long_seed(:8) = seed
  call random_seed(put=long_seed)
  y = -1
  call random_number(z)
  call random_number(y(9:1:-2))
  if (z /= x(1) .or. any(y(9:1:-2) /= x(2:6)) .or. any(y(2:10:2) /= -1)) error stop 5

  call random_number(single)
  call random_number(extended)
  call random_number(quad)
  if (any(single < 0) .or. any(single >= 1) .or. abs(sum(single) - 500) > 40) error stop 6
  if (any(extended < 0) .or. any(extended >= 1) .or. all(extended == real(extended, 8))) error stop 7
  if (any(quad < 0) .or. any(quad >= 1) .or. all(quad == real(quad, 10))) error stop 8

  call random_init(repeatable=.true., image_distinct=.false.)
  call random_number(x)
  call random_init(.true., .false.)
  call random_number(y)
  if (any(x /= y)) error stop 9
  call random_seed()
  call random_number(y)
  if (all(x == y)) error stop 10

  call srand(1)
  do i = 1, 10000
    n = irand()
  end do
  if (n /= 1043618065) error stop 11
  if (rand(1) /= rand(1)) error stop 12
  print '(a)', 'ok'
end program
