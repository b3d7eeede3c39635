! flags: -fopenmp
! Transfers of many pieces, small and large and at odd addresses, that fill the staging memory several times.
program many_pieces
  implicit none
  type :: row
    integer(1), allocatable :: bytes(:)
  end type
  integer, parameter :: n = 700
  type(row) :: rows(n)
  integer(2) :: sparse(4001)
  integer :: i

  do i = 1, n
    allocate (rows(i)%bytes(merge(70001, merge(60000, i, mod(i, 9) == 0), mod(i, 100) == 0)), source=int(mod(i, 50), 1))
  end do
  !$omp target teams distribute parallel do map(tofrom: rows)
  do i = 1, n
    rows(i)%bytes(1) = rows(i)%bytes(size(rows(i)%bytes)) + 1_1
  end do
  do i = 1, n
    if (rows(i)%bytes(1) /= mod(i, 50) + 1 .or. any(rows(i)%bytes(2:) /= mod(i, 50))) error stop 1
  end do

  sparse = 1
  !$omp target data map(tofrom: sparse)
  sparse(2::3) = 2
  !$omp target update to(sparse(2::3))
  !$omp end target data
  if (any(sparse(1::3) /= 1) .or. any(sparse(2::3) /= 2) .or. any(sparse(3::3) /= 1)) error stop 2
  print *, 'ok'
end program
