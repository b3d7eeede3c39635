! flags: -fopenmp -fopenacc -O3 -march=native
! devices: host sim
! expect: pass
! Procedures that advance their arguments are spelled out in the lanes of a loop. Those with other effects are not.
module generators
  implicit none
  integer(8) :: common_state = 1
  !$omp threadprivate(common_state)
contains
  integer function draw(s)
    !$acc routine seq
    integer(8), intent(inout) :: s
    s = mod(48271*s, 2147483647_8)
    draw = int(mod(s, 100_8))
  end function

  integer function difference(s)
    !$acc routine seq
    integer(8) :: s
    integer :: first
    first = draw(s)
    difference = first - draw(s)
  end function

  pure subroutine advance(s, u)
    !$acc routine seq
    integer(8), intent(inout) :: s
    real(8), intent(out) :: u
    s = ieor(s, ishft(s, 13))
    s = ieor(s, ishft(s, -7))
    u = real(iand(s, 63_8), 8)
    if (u > 40) return
    u = -u
  end subroutine

  integer function counted()
    integer, save :: calls = 0
    calls = calls + 1
    counted = calls
  end function

  integer function from_module()
    from_module = draw(common_state)
  end function

  ! The subscript of the first argument is the second.
  subroutine bump(element, k)
    !$acc routine seq
    integer :: element, k
    k = mod(k, 3) + 1
    element = element + k
  end subroutine

  pure function turned(y, by)
    !$acc routine seq
    real(8), intent(in) :: y(0:2), by
    real(8) :: turned(-1:1)
    turned = [y(1), y(2) + by, -y(0)]
  end function

  subroutine orbits(y, n, length)
    integer :: n, length, i, k
    real(8) :: y(3, n), u(3)
    !$acc parallel loop private(u)
    do i = 1, n
      u = y(:, i)
      do k = 1, length
        u = turned(turned(u, 1d0*i), u(2))
      end do
      y(:, i) = u
    end do
  end subroutine

  subroutine walks(seeds, ends, n, length)
    integer :: n, length, i, k
    integer(8) :: seeds(n), s
    real(8) :: ends(n), p, u
    !$acc parallel loop
    do i = 1, n
      s = i
      p = 0
      do k = 1, length
        call advance(s, u)
        if (draw(seeds(i)) < 30) then
          p = p/2 + u
        else if (draw(seeds(i)) < 50) then
          p = p + difference(seeds(i))
        end if
      end do
      ends(i) = p
    end do
  end subroutine
end module

program steps
  use generators
  implicit none
  integer, parameter :: n = 77
  integer(8), parameter :: modulus = 2147483647
  integer(8) :: seeds(n), s, wide(n), rests(n, 4)
  integer(8), volatile :: state, divisor(4) = [modulus, 32771_8, 3_8, 2_8**53 - 111]
  real(8) :: ends(n), p, u, y(3, n), w(3)
  integer, volatile :: length = 45
  integer :: i, k, m, tally(3, n), place, way

  m = length
  seeds = [(7*i, i=1, n)]
  call walks(seeds, ends, n, m)
  do i = 1, n
    state = 7*i; s = i; p = 0
    do k = 1, length
      call advance(s, u)
      if (next() < 30) then
        p = p/2 + u
      else if (next() < 50) then
        way = next()
        p = p + (way - next())
      end if
    end do
    if (ends(i) /= p .or. seeds(i) /= state) error stop 1
  end do

  y = spread([1, 2, 3], 2, n)
  call orbits(y, n, m)
  do i = 1, n
    w = [1, 2, 3]
    do k = 1, length
      w = [w(3) + i, w(2) - w(1), -w(2)]
    end do
    if (any(y(:, i) /= w)) error stop 7
  end do

  ! One state serves all the iterations, in order.
  do way = 1, 3
    s = 1
    select case (way)
    case (1)
      do i = 1, n
        p = 0
        do k = 1, m
          p = p/2 + draw(s)
        end do
        ends(i) = p
      end do
    case (2)
      !$omp parallel do num_threads(1) firstprivate(s) private(p)
      do i = 1, n
        p = 0
        do k = 1, m
          p = p/2 + draw(s)
        end do
        ends(i) = p
      end do
    case (3)
      do i = 1, n
        p = 0
        do k = 1, m
          p = p/2 + from_module()
        end do
        ends(i) = p
      end do
    end select
    state = 1
    do i = 1, n
      p = 0
      do k = 1, length
        p = p/2 + next()
      end do
      if (ends(i) /= p) error stop 2
    end do
  end do

  do i = 1, n
    p = 0
    do k = 1, m
      p = p*0 + counted()
    end do
    ends(i) = p
  end do
  if (any(ends /= [(i*m, i=1, n)])) error stop 3

  tally = 0
  !$acc parallel loop
  do i = 1, n
    place = 1
    do k = 1, m
      call bump(tally(place, i), place)
    end do
  end do
  if (any(tally /= spread([2, 3, 1]*(m/3), 2, n))) error stop 4

  ! Remainders of the largest numbers, and of those beside a multiple.
  do k = 1, 4
    do m = 0, 62
      s = ishft(huge(s), -m)/divisor(k)*divisor(k)
      s = s - merge(divisor(k), 0_8, s == huge(s))
      wide = [(s - i, i - s, i=-1, 35), huge(s), -huge(s), -huge(s) - 1]
      !$omp simd
      do i = 1, n
        rests(i, 1) = mod(wide(i), modulus)
        rests(i, 2) = modulo(wide(i), 32771_8)
        rests(i, 3) = mod(wide(i), 3_8)
        rests(i, 4) = mod(wide(i), 2_8**53 - 111)
      end do
      if (any(rests(:, 1) /= mod(wide, divisor(1))) .or. any(rests(:, 2) /= modulo(wide, divisor(2)))) error stop 5
      if (any(rests(:, 3) /= mod(wide, divisor(3))) .or. any(rests(:, 4) /= mod(wide, divisor(4)))) error stop 6
    end do
  end do
  print '(a)', 'ok'
contains
  integer function next()
    state = mod(48271*state, divisor(1))
    next = int(mod(state, 100_8))
  end function
end program
