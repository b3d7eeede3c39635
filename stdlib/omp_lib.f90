! The omp_lib_kinds and omp_lib modules of OpenMP 5.2.
module omp_lib_kinds
  implicit none
  include 'include/omp_lib_kinds.h'
end module omp_lib_kinds

module omp_lib
  use omp_lib_kinds
  implicit none
  integer, parameter :: openmp_version = 201811
  include 'include/omp_lib_routines.h'

  ! Forms with arguments of kind 8, for programs whose default kinds are promoted.
  interface omp_set_num_threads
    procedure omp_set_num_threads, set_num_threads_8
  end interface
  interface omp_set_max_active_levels
    procedure omp_set_max_active_levels, set_max_active_levels_8
  end interface
  interface omp_set_default_device
    procedure omp_set_default_device, set_default_device_8
  end interface
  interface omp_set_num_teams
    procedure omp_set_num_teams, set_num_teams_8
  end interface
  interface omp_set_teams_thread_limit
    procedure omp_set_teams_thread_limit, set_teams_thread_limit_8
  end interface
  interface omp_get_ancestor_thread_num
    procedure omp_get_ancestor_thread_num, get_ancestor_thread_num_8
  end interface
  interface omp_get_team_size
    procedure omp_get_team_size, get_team_size_8
  end interface
  interface omp_set_dynamic
    procedure omp_set_dynamic, set_dynamic_8
  end interface
  interface omp_set_nested
    procedure omp_set_nested, set_nested_8
  end interface
  interface omp_set_schedule
    procedure omp_set_schedule, set_schedule_8
  end interface
  interface omp_get_schedule
    procedure omp_get_schedule, get_schedule_8
  end interface

  private :: narrow, set_num_threads_8, set_max_active_levels_8, set_default_device_8
  private :: set_num_teams_8, set_teams_thread_limit_8, get_ancestor_thread_num_8, get_team_size_8
  private :: set_dynamic_8, set_nested_8, set_schedule_8, get_schedule_8

contains

  integer(4) function narrow(n)
    integer(8), intent(in) :: n
    narrow = int(max(-int(huge(0_4), 8), min(n, int(huge(0_4), 8))), 4)
  end function

  subroutine set_num_threads_8(num_threads)
    integer(8), intent(in) :: num_threads
    call omp_set_num_threads(narrow(num_threads))
  end subroutine

  subroutine set_max_active_levels_8(max_levels)
    integer(8), intent(in) :: max_levels
    call omp_set_max_active_levels(narrow(max_levels))
  end subroutine

  subroutine set_default_device_8(device_num)
    integer(8), intent(in) :: device_num
    call omp_set_default_device(narrow(device_num))
  end subroutine

  subroutine set_num_teams_8(num_teams)
    integer(8), intent(in) :: num_teams
    call omp_set_num_teams(narrow(num_teams))
  end subroutine

  subroutine set_teams_thread_limit_8(thread_limit)
    integer(8), intent(in) :: thread_limit
    call omp_set_teams_thread_limit(narrow(thread_limit))
  end subroutine

  integer(4) function get_ancestor_thread_num_8(level)
    integer(8), intent(in) :: level
    get_ancestor_thread_num_8 = omp_get_ancestor_thread_num(narrow(level))
  end function

  integer(4) function get_team_size_8(level)
    integer(8), intent(in) :: level
    get_team_size_8 = omp_get_team_size(narrow(level))
  end function

  subroutine set_dynamic_8(dynamic_threads)
    logical(8), intent(in) :: dynamic_threads
    call omp_set_dynamic(logical(dynamic_threads, 4))
  end subroutine

  subroutine set_nested_8(nested)
    logical(8), intent(in) :: nested
    call omp_set_nested(logical(nested, 4))
  end subroutine

  subroutine set_schedule_8(kind, chunk_size)
    integer(omp_sched_kind), intent(in) :: kind
    integer(8), intent(in) :: chunk_size
    call omp_set_schedule(kind, narrow(chunk_size))
  end subroutine

  subroutine get_schedule_8(kind, chunk_size)
    integer(omp_sched_kind), intent(out) :: kind
    integer(8), intent(out) :: chunk_size
    integer(4) :: chunk
    call omp_get_schedule(kind, chunk)
    chunk_size = chunk
  end subroutine
end module omp_lib
