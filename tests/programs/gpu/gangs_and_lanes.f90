! flags: -fopenacc
! devices: host sim cuda
! expect: pass
! A gang is a block whose threads become the lanes of its inner loops, and agree on all else.
program main
  implicit none
  integer, parameter :: n = 150, m = 5
  integer :: a(n, m), b(n, m), sums(m), firsts(m), i, j, k, s, t, total, row(n), pair(2), hits
  logical :: found
  a = reshape([(i, i = 1, n*m)], [n, m])

  total = 0
  !$acc parallel loop gang private(s) reduction(+:total)
  do j = 1, m
    s = j
    firsts(j) = 0
    !$acc loop vector reduction(+:s) private(pair)
    do i = 1, n
      t = a(i, j)
      pair = [t, -t]
      s = s + pair(1 + mod(i, 2))
    end do
    if (j == 2) then
      sums(j) = -1
      cycle
    end if
    firsts(j) = firsts(j) + 1
    sums(j) = s
    total = total + s
  end do
  if (any(sums /= [76, -1, 78, 79, 80]) .or. total /= 313 .or. any(firsts /= [1, 0, 1, 1, 1])) error stop 1

  ! The lanes of one loop fill a gang's array, and those of the next read it in another order.
  !$acc parallel loop gang private(row)
  do j = 1, m
    do k = 1, 2
      !$acc loop vector
      do i = 1, n
        row(i) = k*a(i, j)
      end do
      row(1) = 0
      !$acc loop vector
      do i = 1, n
        b(i, j) = row(n + 1 - i)
      end do
    end do
  end do
  if (any(b(:n - 1, :) /= 2*a(n:2:-1, :)) .or. any(b(n, :) /= 0)) error stop 2

  ! A value that one lane sets is seen after the loop.
  !$acc parallel loop gang private(found)
  do j = 1, m
    found = .false.
    !$acc loop vector
    do i = 1, n
      if (a(i, j) == 2*n + 77) found = .true.
    end do
    sums(j) = merge(1, 0, found)
  end do
  if (any(sums /= [0, 0, 1, 0, 0])) error stop 3

  ! What each gang does by itself happens once.
  hits = 0
  !$acc parallel num_gangs(3) copy(hits)
  !$acc atomic
  hits = hits + 1
  !$acc loop gang
  do i = 1, n
    row(i) = i
  end do
  !$acc end parallel
  if (hits /= 3 .or. sum(row) /= n*(n + 1)/2) error stop 4

  ! A gang's iterations take turns with its array.
  !$acc parallel num_gangs(2) private(pair)
  !$acc loop gang
  do i = 1, n
    do k = 1, 2
      pair(k) = k*i
    end do
    row(i) = pair(1 + mod(i, 2))
  end do
  !$acc loop gang
  do i = 1, n
    pair(1 + mod(i, 2)) = -i
    b(i, 1) = pair(1 + mod(a(i, 1), 2))
  end do
  !$acc end parallel
  if (any(row /= [((1 + mod(i, 2))*i, i = 1, n)]) .or. any(b(:, 1) /= -a(:, 1))) error stop 7

  call automatic(n, m)
  print '(a)', 'ok'
contains
  subroutine automatic(n, m)
    integer, intent(in) :: n, m
    integer :: work(n), out(m), i, j, s
    !$acc parallel loop gang private(work, s)
    do j = 1, m
      !$acc loop vector
      do i = 1, n
        work(i) = i*j
      end do
      s = 0
      !$acc loop vector reduction(max:s)
      do i = 1, n - 1
        s = max(s, work(i + 1) - work(1))
      end do
      out(j) = s
    end do
    if (any(out /= [((n - 1)*j, j = 1, m)])) error stop 5
    !$acc parallel loop private(work)
    do j = 1, m
      work = j
      out(j) = sum(work)
    end do
    if (any(out /= [(n*j, j = 1, m)])) error stop 6
  end subroutine
end program
