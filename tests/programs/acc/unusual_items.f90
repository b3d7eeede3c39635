! flags: -fopenacc
! devices: host sim
! expect: pass
! Members, elements, sections, pointers and common blocks in clauses.
program main
  implicit none
  type :: stats
    integer :: total = 0, bins(2) = 0
  end type
  type(stats) :: s
  integer, parameter :: n = 30000, weights(2) = [1, 2]
  integer, target :: grid(4, n)
  integer, pointer :: column(:), work(:)
  integer :: sums(3), a(10), i, j, k, first, second
  common /pair/ first, second
  sums = 0
  do k = 1, 3
    !$acc parallel loop copyin(weights) reduction(+:sums(k), s%total, s%bins)
    do i = 1, n
      sums(k) = sums(k) + k
      s%total = s%total + 1
      s%bins = s%bins + weights
    end do
  end do
  if (any(sums /= [n, 2*n, 3*n]) .or. s%total /= 3*n .or. any(s%bins /= [3*n, 6*n])) error stop 1
  allocate(work(4))
  !$acc parallel loop private(column, work, a(3:6))
  do i = 1, n
    column => grid(:, i)
    work = i
    a(3:6) = work
    column = a(3:6)
  end do
  if (any(grid(4, :) /= [(i, i = 1, n)])) error stop 2
  a = 0; first = 1
  !$acc serial copy(/pair/, a(1:2), a(9:10))
  a(1) = 1
  a(10) = 2
  !$acc loop seq
  do j = 1, 10
    if (j == 4) exit
  end do
  second = first + j
  !$acc end serial
  if (a(1) /= 1 .or. a(10) /= 2 .or. second /= 5) error stop 3
  !$acc parallel num_gangs(2, 2)
  !$acc loop gang(dim:2)
  do 10 j = 1, n
    !$acc loop gang(dim:1)
    do 10 i = 1, 4
      if (i == 2) goto 10
      grid(i, j) = grid(i, j) + 1
10 continue
  !$acc end parallel
  if (any(grid(:, n) /= n + [1, 0, 1, 1])) error stop 4
  call local_allocatable()
  print '(a)', 'ok'
contains
  subroutine local_allocatable()
    integer, allocatable :: heap(:)
    integer :: total
    !$acc declare create(heap)
    allocate(heap(5))
    !$acc kernels present(heap)
    heap(:) = 2
    total = sum(heap)
    !$acc end kernels
    if (total /= 10) error stop 5
  end subroutine
end program
