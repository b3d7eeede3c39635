! flags: -fopenmp
! devices: host sim cuda
! expect: pass
! A scan's tiles look back within their group, and take the running value from the group before.
program main
  implicit none
  integer, parameter :: n = 132000
  integer(8) :: count, places(n)
  complex(8) :: z
  integer :: i, last, m, peak, peaks(5000)
  z = (1, 0)
  count = 10
  !$omp target map(tofrom: z, count) map(from: places, last)
  !$omp parallel do reduction(inscan, +: z, count) lastprivate(last)
  do i = 1, n
    places(i) = count + int(z%im, 8)
    last = i
    !$omp scan exclusive(z, count)
    count = count + i
    z = z + (0, 1)
  end do
  !$omp end target
  if (any(places /= [(10 + int(i, 8)*(i - 1)/2 + i - 1, i = 1, n)])) error stop 1
  if (z /= cmplx(1, n, 8) .or. count /= 10 + int(n, 8)*(n + 1)/2 .or. last /= n) error stop 2

  ! Only the device knows this loop's length, so one block takes its tiles in order.
  m = size(peaks)
  peak = 3
  !$omp target map(to: m) map(tofrom: peak) map(from: peaks)
  !$omp parallel do reduction(inscan, max: peak)
  do i = 1, m
    peak = max(peak, i*mod(i, 2))
    !$omp scan inclusive(peak)
    peaks(i) = peak
  end do
  !$omp end target
  if (any(peaks /= [(max(3, i - 1 + mod(i, 2)), i = 1, m)]) .or. peak /= m - 1) error stop 3
  print '(a)', 'ok'
end program
