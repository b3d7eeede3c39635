! flags: -fopenmp -fopenacc
! devices: host sim cuda
! expect: pass
! Reductions of every type over several blocks, of arrays, and with a declared operator.
program main
  implicit none
  type :: span
    integer :: low = huge(1), high = -huge(1)
  end type
  !$omp declare reduction(join: span: omp_out = span(min(omp_out%low, omp_in%low), max(omp_out%high, omp_in%high)))
  integer, parameter :: n = 700
  integer :: i, bins(0:4), pass
  integer(1) :: small
  integer(8) :: large
  real :: least
  real(8) :: x(n), sums(2), total
  complex(8) :: z
  logical :: every, odd
  type(span) :: whole

  x = [(i, i = 1, n)]
  do pass = 1, 2
    small = 0; large = 1; least = 9; z = 0; every = .true.; odd = .false.; total = 0.5d0
    !$acc parallel loop reduction(ior:small) reduction(+:large, z, total) reduction(min:least) reduction(.and.:every) reduction(.neqv.:odd)
    do i = 1, n
      small = ior(small, int(shiftl(1, mod(i, 5)), 1))
      large = large - i*2_8**33 + 1
      least = min(least, real(3 - x(i)))
      z = z + cmplx(i, -1, 8)
      total = total + x(i)
      every = every .and. i /= 600
      odd = odd .neqv. i > 3
    end do
    if (small /= 31 .or. large /= n + 1 - 245350*2_8**33 .or. least /= -697 .or. z /= (245350, -700)) error stop 1
    if (every .or. .not. odd .or. total /= 245350.5d0) error stop 2
  end do

  bins = 1
  sums = 0
  !$omp target teams distribute parallel do reduction(+:bins, sums)
  do i = 1, n
    bins(mod(i, 5)) = bins(mod(i, 5)) + 1
    sums = sums + [x(i), 1d0]
  end do
  if (any(bins /= 141) .or. any(sums /= [245350, n])) error stop 3

  !$omp target teams distribute parallel do reduction(join: whole)
  do i = 1, 300
    whole = span(min(whole%low, i), max(whole%high, 2*i))
  end do
  if (whole%low /= 1 .or. whole%high /= 600) error stop 4

  total = 0
  !$omp target parallel do reduction(max: total) map(tofrom: total)
  do i = 1, n
    total = max(total, x(i))
  end do
  !$acc parallel loop copy(total)
  do i = 1, n
    !$acc atomic
    total = total + 0.25d0
  end do
  if (total /= 875) error stop 5
  print '(a)', 'ok'
end program
