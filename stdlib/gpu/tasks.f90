! Tasks on a GPU, which all run at once. One with detach stays incomplete until its event is fulfilled. Its team
! has one thread, so nothing could do that during a wait, and whatever would have to wait stops the program.
module ferry_gpu_tasks
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  implicit none

  ! As in runtime/abi, a dependence is an address times this, plus a kind.
  integer(8), parameter :: kinds = 8, depend_in = 1, depend_set = 4, depend_all = 5

  ! A list has an entry for each event that is pending, and one for each dependence of its task.
  type entry
    type(entry), pointer :: next
    integer(8) :: event, depth, dependence
    ! How many of the open taskgroups started after the task.
    integer(8) :: groups = 0
  end type
  type list
    type(entry), pointer :: first
  end type

  interface
    type(c_ptr) function ferry_gpu_own_nesting() bind(c)
      import
    end function
    type(c_ptr) function ferry_gpu_own_events() bind(c)
      import
    end function
    subroutine ferry_gpu_needs_one_thread() bind(c)
    end subroutine
    subroutine ferry_fail(site, format, a, b, c) bind(c)
      integer(8), value :: site, a, b, c
      character, intent(in) :: format(*)
    end subroutine
  end interface

contains

  ! Twice the number of explicit tasks around, plus 1 within a final one.
  integer(8) function nesting()
    integer(8), pointer :: word
    call c_f_pointer(ferry_gpu_own_nesting(), word)
    nesting = word
  end function

  function first_pending() result(e)
    type(entry), pointer :: e
    type(list), pointer :: pending
    call c_f_pointer(ferry_gpu_own_events(), pending)
    e => pending%first
  end function

  subroutine ferry_omp_task_withhold(site, event, dependence) bind(c)
    integer(8), value :: site, event, dependence
    type(list), pointer :: pending
    type(entry), pointer :: e
    call c_f_pointer(ferry_gpu_own_events(), pending)
    allocate (e, source=entry(pending%first, event, nesting()/2, dependence))
    pending%first => e
  end subroutine

  integer(8) function ferry_omp_task_detach(site) result(event) bind(c)
    integer(8), value :: site
    type(entry), pointer :: latest
    call ferry_gpu_needs_one_thread()
    latest => first_pending()
    event = 1
    if (associated(latest)) event = latest%event + 1
    call ferry_omp_task_withhold(site, event, -1_8)
  end function

  subroutine omp_fulfill_event(event) bind(c)
    integer(8), value :: event
    type(list), pointer :: pending
    type(entry), pointer :: e, before, next
    call c_f_pointer(ferry_gpu_own_events(), pending)
    next => pending%first
    before => null()
    do while (associated(next))
      e => next
      next => e%next
      if (e%event /= event) then
        before => e
        cycle
      end if
      if (associated(before)) before%next => next
      if (.not. associated(before)) pending%first => next
      deallocate (e)
    end do
  end subroutine

  logical function conflict(a, b)
    integer(8), value :: a, b
    conflict = a/kinds == b/kinds .and. (a /= b .or. all(mod(a, kinds) /= [depend_in, depend_set]))
    conflict = a >= 0 .and. (conflict .or. a == depend_all .or. b == depend_all)
  end function

  subroutine cannot_wait(site)
    integer(8), value :: site
    call ferry_fail(site, 'waiting for an event that is fulfilled later is not supported yet on a GPU'//achar(0), 0_8, 0_8, 0_8)
  end subroutine

  subroutine ferry_omp_task_depend(site, dependence) bind(c)
    integer(8), value :: site, dependence
    type(entry), pointer :: e
    e => first_pending()
    do while (associated(e))
      if (e%depth == nesting()/2 .and. conflict(e%dependence, dependence)) call cannot_wait(site)
      e => e%next
    end do
  end subroutine

  subroutine ferry_omp_task_wait(site) bind(c)
    integer(8), value :: site
    type(entry), pointer :: e
    e => first_pending()
    do while (associated(e))
      if (e%depth == nesting()/2) call cannot_wait(site)
      e => e%next
    end do
  end subroutine

  subroutine count_groups(site, step)
    integer(8), value :: site, step
    type(entry), pointer :: e
    e => first_pending()
    do while (associated(e))
      e%groups = e%groups + step
      if (e%groups < 0) call cannot_wait(site)
      e => e%next
    end do
  end subroutine

  subroutine ferry_omp_task_group_begin(site) bind(c)
    integer(8), value :: site
    call count_groups(site, 1_8)
  end subroutine

  subroutine ferry_omp_task_group_end(site) bind(c)
    integer(8), value :: site
    call count_groups(site, -1_8)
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
