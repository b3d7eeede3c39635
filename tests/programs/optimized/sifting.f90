! flags: -fopenmp -march=native
! Loops that append or scatter what passes a test, at every density and around the ends of a block.
module sieves
  implicit none
contains
  subroutine append(x, least, kept, count, i)
    real, intent(in) :: x(:), least
    real, intent(inout) :: kept(:)
    integer, intent(out) :: count, i
    count = 0
    do i = 1, size(x)
      if (x(i) > least) then
        count = count + 1
        kept(count) = x(i)
      end if
    end do
  end subroutine

  ! The scalars of the tests go on to the work, and outlive the loop.
  subroutine neighbours(x, least, list, gaps, count, twice)
    real, intent(in) :: x(:), least
    integer, intent(inout) :: list(:), count
    real, intent(inout) :: gaps(:), twice
    integer :: i
    do i = 1, size(x)
      if (mod(i, 5) == 0) cycle
      twice = 2*x(i)
      block
        real :: gap
        if (twice > 2*least) then
          gap = twice - x(i)
          count = count + 1
          list(count) = i
          if (mod(count, 2) == 0) cycle
          gaps(count) = gap
        end if
      end block
    end do
  end subroutine

  subroutine tally(x, least, bin, bins)
    real, intent(in) :: x(:), least
    integer, intent(in) :: bin(:)
    integer, intent(inout) :: bins(0:)
    integer :: i
    !$omp parallel do reduction(+:bins)
    do i = 1, size(x)
      if (x(i) > least) bins(bin(i)) = bins(bin(i)) + i
    end do
  end subroutine

  ! Each of these changes what a later trip tests.
  subroutine thin(x, least, list, count)
    real, intent(inout) :: x(:)
    real, intent(in) :: least
    integer, intent(inout) :: list(:), count
    integer :: i
    do i = 1, size(x) - 1
      if (x(i) > least) then
        count = count + 1
        list(count) = i
        x(i + 1) = least
      end if
    end do
  end subroutine

  subroutine records(x, best, list, count)
    real, intent(in) :: x(:)
    real, intent(inout), target :: best
    integer, intent(inout) :: list(:), count
    real, pointer :: bar
    integer :: i
    bar => best
    do i = 1, size(x)
      if (x(i) > best) then
        count = count + 1
        list(count) = i
        bar = x(i)
      end if
    end do
  end subroutine
end module

program sifting
  use sieves
  implicit none
  integer, parameter :: sizes(*) = [0, 1, 15, 16, 63, 64, 65, 80, 1087, 1088, 1089, 3000]
  real, parameter :: limits(*) = [-1., 1., 50., 97., 200.]
  integer :: s, l

  do s = 1, size(sizes)
    do l = 1, size(limits)
      call check(sizes(s), limits(l))
    end do
  end do
  print '(a)', 'ok'
contains
  subroutine check(n, least)
    integer, intent(in) :: n
    real, intent(in) :: least
    real :: x(n), y(n), kept(n), twice
    real, target :: best
    integer :: list(n), bins(0:6), want(0:6), found, i, last
    integer, volatile :: k
    x = [(mod(i*i + 7*i, 101), i=1, n)]

    call append(x, least, kept, found, i)
    if (i /= n + 1 .or. found /= count(x > least)) error stop 1
    if (any(pack(x, x > least) /= kept(:found))) error stop 2
    if (any(unpack(kept, x > least, -1.) /= merge(x, -1., x > least))) error stop 3
    k = 0
    do i = 1, n
      if (x(i) <= least) cycle
      k = k + 1
      if (kept(k) /= x(i)) error stop 4
    end do

    found = 0
    kept = -1
    call neighbours(x, least, list, kept, found, twice)
    k = 0
    do i = 1, n
      if (mod(i, 5) == 0 .or. x(i) <= least) cycle
      k = k + 1
      if (list(k) /= i .or. kept(k) /= merge(-1., x(i), mod(k, 2) == 0)) error stop 5
    end do
    if (k /= found) error stop 6
    if (n > 0) then
      if (twice /= 2*x(merge(n - 1, n, mod(n, 5) == 0))) error stop 7
    end if

    bins = 0
    call tally(x, least, [(mod(i, 7), i=1, n)], bins)
    want = [(sum([(i, i=1, n)], x > least .and. [(mod(i, 7) == last, i=1, n)]), last=0, 6)]
    if (any(bins /= want)) error stop 8

    y = x
    found = 0
    call thin(y, least, list, found)
    if (any(list(2:found) - list(:found - 1) < 2)) error stop 9

    best = least
    found = 0
    call records(x, best, list, found)
    if (any(x(list(2:found)) <= x(list(:found - 1))) .or. best /= max(least, maxval(x))) error stop 10
  end subroutine
end program
