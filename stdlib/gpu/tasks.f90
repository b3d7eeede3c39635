! The tasks of a GPU that have an event or may have to wait for one. All others run at once, and leave no record.
! Their team has one thread, so nothing could fulfil an event during a wait, and a wait stops the program.
module ferry_gpu_tasks
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  implicit none

  ! As in runtime/abi, a dependence is an address times this, plus a kind.
  integer(8), parameter :: kinds = 8, depend_in = 1, depend_set = 4, depend_all = 5
  integer, parameter :: unfinished = 0, waiting = 1, starting = 2, running = 3, ended = 4

  type task
    type(task), pointer :: older
    integer(8) :: code, settings, nesting
    integer(8), allocatable :: arguments(:), data(:), dependences(:)
    integer :: state = unfinished
    integer :: groups = 0 ! the open taskgroups that started after it
    logical :: awaits_event = .false.
  end type
  type list
    type(task), pointer :: latest
  end type

  interface
    type(c_ptr) function ferry_gpu_own_settings() bind(c)
      import
    end function
    type(c_ptr) function ferry_gpu_own_nesting() bind(c)
      import
    end function
    type(c_ptr) function ferry_gpu_own_events() bind(c)
      import
    end function
    subroutine ferry_gpu_needs_one_thread() bind(c)
    end subroutine
    subroutine ferry_gpu_run_task(code, arguments) bind(c)
      integer(8), value :: code
      integer(8) :: arguments(*)
    end subroutine
    include 'fail.inc'
  end interface

contains

  function word_at(address) result(word)
    type(c_ptr), value :: address
    integer(8), pointer :: word
    call c_f_pointer(address, word)
  end function

  ! Twice the number of explicit tasks around, plus 1 within a final one.
  integer(8) function nesting()
    nesting = word_at(ferry_gpu_own_nesting())
  end function

  function latest() result(t)
    type(task), pointer :: t
    type(list), pointer :: incomplete
    call c_f_pointer(ferry_gpu_own_events(), incomplete)
    t => incomplete%latest
  end function

  ! Generated code makes a task by calling this and the next four, in order.
  subroutine ferry_task_body(code, arguments, bytes) bind(c)
    integer(8), value :: code, bytes
    integer(8), intent(in) :: arguments(bytes/8)
    type(list), pointer :: incomplete
    type(task), pointer :: t
    call c_f_pointer(ferry_gpu_own_events(), incomplete)
    allocate (t)
    t%older => incomplete%latest
    t%code = code
    t%arguments = arguments
    allocate (t%dependences(0))
    incomplete%latest => t
  end subroutine

  integer(8) function ferry_task_create(final, priority, has_event, bytes) result(data) bind(c)
    integer, value :: final, priority, has_event
    integer(8), value :: bytes
    type(task), pointer :: t
    call ferry_gpu_needs_one_thread()
    t => latest()
    t%settings = word_at(ferry_gpu_own_settings())
    t%nesting = ior(nesting() + 2, int(final, 8))
    t%awaits_event = has_event /= 0
    allocate (t%data(bytes/8 + 1), source=0_8)
    data = loc(t%data)
  end function

  integer(8) function ferry_task_event(data) bind(c)
    integer(8), value :: data
    ferry_task_event = data
  end function

  subroutine ferry_omp_task_needs(dependence) bind(c)
    integer(8), value :: dependence
    type(task), pointer :: t
    t => latest()
    t%dependences = [t%dependences, dependence]
  end subroutine

  recursive subroutine ferry_task_start(data, deferred) bind(c)
    integer(8), value :: data
    integer, value :: deferred
    type(task), pointer :: t
    t => latest()
    if (deferred == 0 .and. is_held_up(t%older, t%nesting, t%dependences)) call cannot_wait(0_8)
    t%state = waiting
    call make_progress()
  end subroutine

  integer(8) function ferry_task_data() result(data) bind(c)
    type(task), pointer :: t
    t => latest()
    do while (t%state /= starting)
      t => t%older
    end do
    t%state = running
    data = loc(t%data)
  end function

  recursive subroutine omp_fulfill_event(event) bind(c)
    integer(8), value :: event
    type(task), pointer :: t
    t => latest()
    do while (associated(t))
      if (loc(t%data) == event) t%awaits_event = .false.
      t => t%older
    end do
    call make_progress()
  end subroutine

  ! Runs each task that nothing holds up, and forgets those that are complete.
  recursive subroutine make_progress()
    type(task), pointer :: t
    t => latest()
    do while (associated(t))
      if (t%state == ended .and. .not. t%awaits_event) then
        call forget(t)
      else if (t%state == waiting .and. .not. is_held_up(t%older, t%nesting, t%dependences)) then
        call run(t)
      else
        t => t%older
        cycle
      end if
      t => latest()
    end do
  end subroutine

  recursive subroutine run(t)
    type(task), pointer, intent(in) :: t
    integer(8) :: outer(2)
    outer = [word_at(ferry_gpu_own_settings()), nesting()]
    word_at(ferry_gpu_own_settings()) = t%settings
    word_at(ferry_gpu_own_nesting()) = t%nesting
    t%state = starting
    call ferry_gpu_run_task(t%code, t%arguments)
    t%state = ended
    word_at(ferry_gpu_own_settings()) = outer(1)
    word_at(ferry_gpu_own_nesting()) = outer(2)
  end subroutine

  subroutine forget(t)
    type(task), pointer :: t, newer
    type(list), pointer :: incomplete
    call c_f_pointer(ferry_gpu_own_events(), incomplete)
    newer => incomplete%latest
    if (associated(newer, t)) then
      incomplete%latest => t%older
    else
      do while (.not. associated(newer%older, t))
        newer => newer%older
      end do
      newer%older => t%older
    end if
    deallocate (t)
  end subroutine

  elemental logical function conflict(a, b)
    integer(8), intent(in) :: a, b
    conflict = a/kinds == b/kinds .and. (a /= b .or. all(mod(a, kinds) /= [depend_in, depend_set])) .or. any([a, b] == depend_all)
  end function

  ! Whether a task at some nesting must wait for a sibling, from first on.
  logical function is_held_up(first, nesting, dependences)
    type(task), pointer, intent(in) :: first
    integer(8), intent(in) :: nesting, dependences(:)
    type(task), pointer :: t
    integer :: i
    is_held_up = .false.
    t => first
    do while (associated(t) .and. .not. is_held_up)
      do i = 1, merge(size(dependences), 0, t%nesting/2 == nesting/2)
        if (any(conflict(t%dependences, dependences(i)))) is_held_up = .true.
      end do
      t => t%older
    end do
  end function

  subroutine cannot_wait(site)
    integer(8), value :: site
    integer(8), target :: nowhere(2)
    nowhere = 0
    if (site == 0) site = loc(nowhere)
    call ferry_fail(site, 'this waits for an event, and on a GPU its team has no other thread to fulfil it'//achar(0), 0_8, 0_8, 0_8)
  end subroutine

  subroutine ferry_omp_task_depend(site, dependence) bind(c)
    integer(8), value :: site, dependence
    if (is_held_up(latest(), nesting() + 2, [dependence])) call cannot_wait(site)
  end subroutine

  subroutine ferry_omp_task_wait(site) bind(c)
    integer(8), value :: site
    type(task), pointer :: t
    t => latest()
    do while (associated(t))
      if (t%nesting/2 == nesting()/2 + 1) call cannot_wait(site)
      t => t%older
    end do
  end subroutine

  subroutine count_groups(site, step)
    integer(8), value :: site
    integer, value :: step
    type(task), pointer :: t
    t => latest()
    do while (associated(t))
      t%groups = t%groups + step
      if (t%groups < 0) call cannot_wait(site)
      t => t%older
    end do
  end subroutine

  subroutine ferry_omp_task_group_begin(site) bind(c)
    integer(8), value :: site
    call count_groups(site, 1)
  end subroutine

  subroutine ferry_omp_task_group_end(site) bind(c)
    integer(8), value :: site
    call count_groups(site, -1)
  end subroutine
end module

logical function omp_in_final()
  use ferry_gpu_tasks
  omp_in_final = btest(nesting(), 0)
end function

logical function omp_in_explicit_task()
  use ferry_gpu_tasks
  omp_in_explicit_task = nesting() /= 0
end function
