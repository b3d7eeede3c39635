! flags: -fopenmp
! devices: sim
! An iterator repeats an item in a map clause, an update and a mapper.
program iterators
  use omp_lib
  use iso_c_binding
  implicit none
  type :: row
    integer, pointer :: p(:)
  end type
  type :: table
    integer :: n
    type(row) :: rows(4)
  end type
  !$omp declare mapper(table :: t) map(t) map(iterator(k=1:t%n), tofrom: t%rows(k)%p)
  type(row) :: rows(5)
  type(table) :: t
  integer, target :: store(3, 5)
  integer :: i, grid(4, 4)

  store = 1
  do i = 1, 5
    rows(i)%p => store(:, i)
  end do
  !$omp target map(iterator(k=1:5:2), tofrom: rows(k)%p)
  rows(1)%p = 10
  rows(5)%p(2) = 50
  !$omp end target
  if (sum(store) /= 30 + 11 + 50) error stop 1

  t = table(2, rows(:4))
  !$omp target data map(t)
  if (omp_target_is_present(c_loc(store(1, 3)), 0) /= 0) error stop 2
  !$omp target
  t%rows(2)%p = 20
  !$omp end target
  if (store(1, 2) /= 1) error stop 3
  !$omp end target data
  if (store(1, 2) /= 20) error stop 4

  grid = 0
  !$omp target data map(tofrom: grid)
  grid = 7
  !$omp target update to(iterator(k=1:4): grid(k, k))
  !$omp target update to(iterator(j=1:0, k=1:4): grid(j, k))
  !$omp target update to(grid(1, 2:4:2))
  !$omp end target data
  if (sum(grid) /= 42 .or. grid(3, 3) /= 7 .or. grid(1, 4) /= 7) error stop 5
  print '(a)', 'ok'
end program
