! The routines of OpenMP and OpenACC that device code may call.
module ferry_gpu_queries
  implicit none
  interface
    integer function ferry_gpu_thread() bind(c)
    end function
    integer function ferry_gpu_own_team() bind(c)
    end function
    integer function ferry_gpu_own_teams() bind(c)
    end function
    integer function ferry_gpu_own_threads() bind(c)
    end function
    integer function ferry_gpu_own_limit() bind(c)
    end function
    integer function ferry_gpu_own_level() bind(c)
    end function
    integer function ferry_gpu_own_crew() bind(c)
    end function
    integer(8) function ferry_gpu_device_number() bind(c)
    end function
    integer(8) function ferry_gpu_device_count() bind(c)
    end function
    integer(8) function ferry_gpu_nanoseconds() bind(c)
    end function
  end interface
end module

integer function omp_get_thread_num()
  use ferry_gpu_queries
  omp_get_thread_num = merge(ferry_gpu_thread(), 0, ferry_gpu_own_threads() > 1)
end function

integer function omp_get_num_threads()
  use ferry_gpu_queries
  omp_get_num_threads = ferry_gpu_own_threads()
end function

integer function ferry_omp_get_team_num()
  use ferry_gpu_queries
  ferry_omp_get_team_num = ferry_gpu_own_team()
end function

integer function ferry_omp_get_num_teams()
  use ferry_gpu_queries
  ferry_omp_get_num_teams = ferry_gpu_own_teams()
end function

integer function omp_get_thread_limit()
  use ferry_gpu_queries
  omp_get_thread_limit = ferry_gpu_own_limit()
end function

logical function ferry_omp_in_parallel() bind(c)
  use ferry_gpu_queries
  ferry_omp_in_parallel = ferry_gpu_own_crew() > 1
end function

integer function ferry_omp_get_level() bind(c)
  use ferry_gpu_queries
  ferry_omp_get_level = ferry_gpu_own_level()
end function

integer function ferry_omp_get_active_level() bind(c)
  use ferry_gpu_queries
  ferry_omp_get_active_level = merge(1, 0, ferry_gpu_own_crew() > 1)
end function

integer function ferry_omp_get_team_size(level) result(threads) bind(c)
  use ferry_gpu_queries
  integer, intent(in) :: level
  threads = merge(ferry_gpu_own_crew(), 1, level == 1)
  if (level < 0 .or. level > ferry_gpu_own_level()) threads = -1
end function

integer function ferry_omp_get_ancestor_thread_num(level) result(thread) bind(c)
  use ferry_gpu_queries
  integer, intent(in) :: level
  thread = merge(ferry_gpu_thread(), 0, level == 1 .and. ferry_gpu_own_crew() > 1)
  if (level < 0 .or. level > ferry_gpu_own_level()) thread = -1
end function

logical function ferry_omp_is_initial_device()
  ferry_omp_is_initial_device = .false.
end function

integer function ferry_omp_get_device_num()
  use ferry_gpu_queries
  ferry_omp_get_device_num = int(ferry_gpu_device_number())
end function

integer function omp_get_num_procs()
  use ferry_gpu_queries
  omp_get_num_procs = ferry_gpu_own_limit()
end function

! Only the outermost construct gets more than one thread, and none can be cancelled.
integer function omp_get_supported_active_levels()
  omp_get_supported_active_levels = 1
end function

logical function omp_get_cancellation()
  omp_get_cancellation = .false.
end function

integer function omp_get_max_task_priority()
  omp_get_max_task_priority = 0
end function

integer function ferry_omp_get_num_devices()
  use ferry_gpu_queries
  ferry_omp_get_num_devices = int(ferry_gpu_device_count())
end function

integer function ferry_omp_get_initial_device()
  use ferry_gpu_queries
  ferry_omp_get_initial_device = int(ferry_gpu_device_count())
end function

! The clock counts from 1970. Its low bits, which last for 52 days, fit a real exactly.
real(8) function omp_get_wtime()
  use ferry_gpu_queries
  omp_get_wtime = 1d-9*ibits(ferry_gpu_nanoseconds(), 0, 52)
end function

real(8) function omp_get_wtick()
  omp_get_wtick = 1d-6
end function

! Only the host can set these two.
integer function omp_get_max_teams()
  omp_get_max_teams = 0
end function

integer function omp_get_teams_thread_limit()
  omp_get_teams_thread_limit = 0
end function

! A GPU has no places to bind threads to.
integer function omp_get_proc_bind()
  omp_get_proc_bind = 0
end function

integer function omp_get_num_places()
  omp_get_num_places = 0
end function

integer function omp_get_place_num()
  omp_get_place_num = -1
end function

integer function omp_get_partition_num_places()
  omp_get_partition_num_places = 0
end function

subroutine omp_get_partition_place_nums(places)
  integer :: places(*)
end subroutine

integer function omp_get_place_num_procs(place) bind(c)
  integer, value :: place
  omp_get_place_num_procs = 0
end function

subroutine omp_get_place_proc_ids(place, ids) bind(c)
  integer, value :: place
  integer :: ids(*)
end subroutine

! The compiler calls these by their names in C.
integer function c_max_threads() bind(c, name="omp_get_max_threads")
  use ferry_gpu_queries
  c_max_threads = ferry_gpu_own_limit()
end function

integer function c_num_threads() bind(c, name="omp_get_num_threads")
  use ferry_gpu_queries
  c_num_threads = ferry_gpu_own_threads()
end function

integer function c_thread_num() bind(c, name="omp_get_thread_num")
  integer, external :: omp_get_thread_num
  c_thread_num = omp_get_thread_num()
end function

logical function acc_on_device(dev_type)
  use openacc, only: acc_device_kind, acc_device_not_host, acc_device_nvidia
  integer(acc_device_kind), intent(in) :: dev_type
  acc_on_device = dev_type == acc_device_not_host .or. dev_type == acc_device_nvidia
end function
