! flags: -fopenmp
! devices: host sim
! expect: pass
! Private copies keep the shape of their originals, and values go in and out as the clauses say.
program main
  implicit none
  type :: bag
    integer, allocatable :: x(:)
  end type
  type(bag) :: b
  integer, allocatable :: heap(:), none(:)
  integer, target :: store(100)
  integer, pointer :: p
  character(:), allocatable :: text
  integer :: i, j, k, first, last, both, wrong
  allocate(heap(3:5), source=4)
  b%x = [1, 2]
  text = 'abc'
  first = 9; wrong = 0
  !$omp parallel num_threads(3) default(none) private(heap, none) firstprivate(first, b, text) reduction(+:wrong)
  if (lbound(heap, 1) /= 3 .or. size(heap) /= 3 .or. allocated(none)) wrong = wrong + 1
  if (first /= 9 .or. b%x(2) /= 2 .or. text /= 'abc') wrong = wrong + 1
  allocate(none(2))
  heap = 0; first = 0; b%x = 0; text = 'longer'
  do k = 1, 3
  end do
  !$omp end parallel
  if (wrong /= 0 .or. any(heap /= 4) .or. allocated(none) .or. first /= 9 .or. b%x(2) /= 2 .or. text /= 'abc') error stop 1

  both = 5
  !$omp parallel do num_threads(3) collapse(2) lastprivate(last, i, j, heap, p) firstprivate(both) lastprivate(both)
  do j = 1, 10
    do i = 1, 10, 4
      last = i*j
      heap = j
      p => store(j)
      if (j == 10 .and. i == 9) both = both + 1
    end do
  end do
  if (last /= 90 .or. i /= 13 .or. j /= 11 .or. any(heap /= 10) .or. both /= 6 .or. .not. associated(p, store(10))) error stop 2

  k = 0
  store = 0
  !$omp parallel do simd num_threads(3) linear(k:2)
  do i = 1, 50
    k = k + 2
    store(k) = i
  end do
  if (k /= 100 .or. any(store(2::2) /= [(j, j = 1, 50)])) error stop 3
  !$omp simd
  do i = 1, 7
    store(i) = 0
  end do
  if (i /= 8) error stop 4

  !$omp parallel num_threads(2) default(firstprivate) shared(store)
  first = first + 1
  !$omp critical
  store(1) = store(1) + first
  !$omp end critical
  !$omp end parallel
  !$omp parallel num_threads(2) default(private)
  first = 0
  !$omp end parallel
  if (store(1) /= 20 .or. first /= 9) error stop 5
  print '(a)', 'ok'
end program
