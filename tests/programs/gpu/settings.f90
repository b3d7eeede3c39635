! flags: -fopenmp
! Device code gets what it has set, and the setting ends with its task.
program settings
  use omp_lib
  implicit none
  integer :: got(12), a(2000), i, chunk, threads
  integer(omp_sched_kind) :: kind
  logical :: flags(6)
  real(8) :: start, took

  !$omp target map(from: got, flags, threads)
  call omp_set_num_threads(3)
  call omp_set_dynamic(.false.)
  call omp_set_schedule(omp_sched_guided, 70000)
  call omp_set_default_allocator(omp_high_bw_mem_alloc)
  threads = 0
  !$omp parallel
  !$omp atomic
  threads = threads + 1
  !$omp masked
  got(1) = omp_get_max_threads()
  call omp_set_num_threads(2_8)
  got(2) = omp_get_max_threads()
  !$omp end masked
  !$omp end parallel
  got(3) = omp_get_max_threads()
  call omp_get_schedule(kind, chunk)
  got(4:5) = [kind, chunk]
  got(6) = merge(1, 0, omp_get_default_allocator() == omp_high_bw_mem_alloc)
  flags(1) = .not. omp_get_dynamic()
  flags(2) = .not. (omp_in_final() .or. omp_in_explicit_task())
  !$omp task final(.true.) shared(flags)
  flags(3) = omp_in_final()
  !$omp task shared(flags)
  flags(4) = omp_in_final() .and. omp_in_explicit_task()
  !$omp end task
  !$omp end task
  !$omp task shared(flags)
  flags(5) = .not. omp_in_final()
  !$omp end task
  !$omp taskwait
  flags(6) = .not. omp_in_final()
  !$omp end target
  if (any(got(:6) /= [3, 2, 3, omp_sched_guided, 70000, 1]) .or. threads > 3 .or. .not. all(flags)) error stop 1

  ! The parallel loop is a kernel of its own.
  !$omp target map(from: got, a, took)
  start = omp_get_wtime()
  call omp_set_num_threads(5)
  !$omp parallel do
  do i = 1, size(a)
    a(i) = i
  end do
  got(1:3) = [omp_get_max_threads(), omp_get_num_devices(), omp_get_initial_device()]
  took = omp_get_wtime() - start
  !$omp end target
  if (any(got(:3) /= [5, omp_get_num_devices(), omp_get_initial_device()]) .or. sum(a) /= 2001000 .or. took < 0) error stop 2
  print *, 'ok'
end program
