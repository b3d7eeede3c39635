! flags: -fopenacc
! However a declare create allocatable gets or loses its storage, the device's copy follows.
module fields
  implicit none
  real, allocatable :: u(:), v(:)
  !$acc declare create(u) device_resident(v)
contains
  real function total()
    !$acc routine seq
    total = sum(u) + lbound(u, 1)
  end function
  real function on_device()
    !$acc serial copyout(on_device)
    on_device = -1
    if (allocated(u)) on_device = total()
    !$acc end serial
  end function
  subroutine remake(a, n)
    real, allocatable, intent(out) :: a(:)
    integer, intent(in) :: n
    if (n > 0) allocate (a(0:n - 1), source=3.)
  end subroutine
  subroutine swap()
    real, allocatable :: t(:)
    call move_alloc(u, t)
    call move_alloc(v, u)
    call move_alloc(t, v)
  end subroutine
  subroutine drop()
    real, allocatable :: t(:)
    call move_alloc(u, t)
  end subroutine
end module

program declare_follows_allocation
  use fields
  implicit none
  interface
    subroutine ferry_device_stats(device, counters) bind(c)
      integer(4), value :: device
      integer(8), intent(out) :: counters(7)
    end subroutine
  end interface
  real, allocatable :: fresh(:)
  integer(8) :: before(7), after(7)

  call ferry_device_stats(0, before)
  u = [1., 2.]
  !$acc update device(u)
  if (on_device() /= 4) error stop 1
  u = [1., 2., 3.]
  !$acc update device(u)
  if (on_device() /= 7) error stop 2
  call remake(u, 4)
  !$acc update device(u)
  if (on_device() /= 12) error stop 3
  fresh = [5., 5.]
  call move_alloc(fresh, u)
  !$acc update device(u)
  if (on_device() /= 11) error stop 4

  allocate (v(3))
  !$acc kernels
  v = 100
  !$acc end kernels
  call swap()
  if (on_device() /= 301) error stop 5
  call swap()
  if (on_device() /= 11) error stop 6
  call drop()
  if (on_device() /= -1) error stop 7
  call remake(v, 0)
  call ferry_device_stats(0, after)
  if (any(after(5:6) /= before(5:6))) error stop 8
  print '(a)', 'ok'
end program
