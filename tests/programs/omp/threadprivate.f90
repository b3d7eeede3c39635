! flags: -fopenmp
! devices: host sim
! expect: pass
! copyin and copyprivate hand one thread's values to the others.
module per_thread
  implicit none
  integer :: id, table(3)
  integer, allocatable :: heap(:)
  !$omp threadprivate(id, table, heap)
end module
program main
  use omp_lib
  use per_thread
  implicit none
  integer :: wrong, shared_word, mine
  real, allocatable :: message(:)
  common /block/ shared_word
  !$omp threadprivate(/block/)
  wrong = 0; table = [1, 2, 3]; shared_word = 8
  allocate(heap(0:1), source=6)
  !$omp parallel num_threads(3) copyin(table, heap, /block/) private(mine, message) reduction(+:wrong)
  id = omp_get_thread_num()
  if (any(table /= [1, 2, 3]) .or. heap(0) /= 6 .or. shared_word /= 8) wrong = wrong + 1
  table = id
  shared_word = id
  !$omp single
  mine = 42
  message = [1.0, 2.0]
  !$omp end single copyprivate(mine, message)
  if (mine /= 42 .or. sum(message) /= 3 .or. any(table /= id) .or. shared_word /= id) wrong = wrong + 1
  !$omp end parallel
  !$omp parallel num_threads(3) reduction(+:wrong)
  if (id /= omp_get_thread_num()) wrong = wrong + 1
  !$omp end parallel
  if (wrong /= 0) error stop 1
  print '(a)', 'ok'
end program
