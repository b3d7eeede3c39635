! flags: -fopenmp
! devices: host sim
! expect: pass
! Light phases run in groups of lanes. Every length around a group's gives what the loops give without directives.
module scans
  implicit none
  type pair
    real(8) :: a
    integer :: k
  end type
  ! The maps x -> a*x + k, one after the other.
  !$omp declare reduction(then:pair:omp_out = pair(omp_in%a*omp_out%a, nint(omp_in%a)*omp_out%k + omp_in%k)) &
  !$omp initializer(omp_priv = pair(1, 0))
contains
  subroutine composed(k, before, after)
    integer :: k(:), before(:), after(:), i
    type(pair) :: s, t
    s = pair(1, 3)
    t = s
    !$omp parallel do reduction(inscan, then:s)
    do i = 1, size(k)
      before(i) = s%k
      !$omp scan exclusive(s)
      s = pair(-s%a, k(i) - s%k)
    end do
    !$omp parallel do reduction(inscan, then:t)
    do i = 1, size(k)
      t = pair(-t%a, k(i) - t%k)
      !$omp scan inclusive(t)
      after(i) = t%k
    end do
    if (s%k /= t%k .or. s%a /= (-1)**size(k)) error stop 7
  end subroutine

  subroutine inclusive_rows(a, b, total, last)
    integer, intent(in) :: a(-3:)
    integer :: b(-3:), total, last, i
    !$omp simd reduction(inscan, +:total) lastprivate(last)
    do i = -3, ubound(a, 1)
      if (a(i) > 2) total = total + a(i)
      !$omp scan inclusive(total)
      b(i) = total
      last = i
    end do
  end subroutine

  subroutine mixed(x, before, highest, bits, s, top, b, threaded)
    real(8) :: x(:), before(:), s
    real :: highest(:), top
    integer(1) :: bits(:), b
    logical :: threaded
    integer :: i
    if (threaded) then
      !$omp parallel do reduction(inscan, +:s) reduction(inscan, max:top) reduction(inscan, ieor:b)
      do i = 1, size(x)
        before(i) = s; highest(i) = top; bits(i) = b
        !$omp scan exclusive(s, top, b)
        s = s + x(i); top = max(top, real(x(i))); b = ieor(b, int(x(i), 1))
      end do
    else
      !$omp simd reduction(inscan, +:s) reduction(inscan, max:top) reduction(inscan, ieor:b)
      do i = 1, size(x)
        before(i) = s; highest(i) = top; bits(i) = b
        !$omp scan exclusive(s, top, b)
        s = s + x(i); top = max(top, real(x(i))); b = ieor(b, int(x(i), 1))
      end do
    end if
  end subroutine

  ! Components and complex items are not for groups.
  subroutine singly(p, z, turn, n)
    type(pair) :: p(:)
    complex :: z(:), turn
    integer :: n
    integer(8) :: i
    !$omp simd reduction(inscan, +:n) reduction(inscan, *:turn)
    do i = 1, size(p)
      n = n + p(i)%k
      turn = turn*(0, 1)
      !$omp scan inclusive(n, turn)
      p(i)%a = n
      z(i) = turn
    end do
  end subroutine

  subroutine near_the_limit(a, s)
    integer(8) :: a(0:), s
    integer :: i
    !$omp simd reduction(inscan, +:s)
    do i = huge(i) - size(a), huge(i) - 1
      s = s + i
      !$omp scan inclusive(s)
      a(i - (huge(i) - 32)) = s
    end do
  end subroutine
end module

program groups
  use scans
  implicit none
  integer :: n, i
  integer(8) :: a(32), s
  do n = 0, 70
    call check(n, 1)
    call check(n, -2)
  end do
  call check(5003, 1)
  s = 0
  call near_the_limit(a, s)
  if (any(a /= [(i*(huge(i) - 33_8) + i*(i + 1)/2, i=1, 32)]) .or. s /= a(32)) error stop 9
  print '(a)', 'ok'
contains
  subroutine check(n, step)
    integer, intent(in) :: n, step
    integer :: k(2*n), got(n), earlier(n), total, last, i, first, final, way
    real(8) :: x(2*n), before(n), s
    real :: highest(n), top
    integer(1) :: bits(n), b
    type(pair) :: p(n)
    complex :: z(n), turn
    k = [(mod(i*i + i/3, 23) - 5, i=1, 2*n)]
    x = k
    first = merge(1, 2*n, step > 0)
    final = first + (n - 1)*step
    associate (used => k(first:final:step))
      total = 7
      if (n > 0) then
        call inclusive_rows(used, got, total, last)
        if (any(got /= [(7 + sum(used(:i), used(:i) > 2), i=1, n)]) .or. total /= got(n) .or. last /= n - 4) error stop 1
      end if
      do way = 1, 2
        s = 0.5d0; top = -9; b = 5
        call mixed(x(first:final:step), before, highest, bits, s, top, b, way == 1)
        if (any(before /= [(0.5d0 + sum(used(:i - 1)), i=1, n)]) .or. s /= 0.5d0 + sum(used)) error stop 2
        if (any(highest /= [(max(-9, maxval(used(:i - 1))), i=1, n)]) .or. top /= max(-9, maxval(used))) error stop 3
        if (any(bits /= [(ieor(5, iparity(used(:i - 1))), i=1, n)]) .or. b /= ieor(5, iparity(used))) error stop 4
      end do
      p%k = used; total = 1; turn = 2
      call singly(p, z, turn, total)
      if (any(p%a /= [(1 + sum(used(:i)), i=1, n)]) .or. total /= 1 + sum(used)) error stop 5
      if (any(z /= [(2*(0, 1)**mod(i, 4), i=1, n)])) error stop 6
      call composed(used, earlier, got)
      if (any(got /= used - earlier) .or. any(earlier /= eoshift(got, -1, 3))) error stop 8
    end associate
  end subroutine
end program
