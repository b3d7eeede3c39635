! Keeps a derived type with allocatable members on the device, with OpenACC.
!
!   ferry -O2 -fopenacc particles.f90 -o particles && FERRY_DEVICE=sim ./particles
!
! flags: -fopenacc
module swarms
  implicit none

  type :: swarm
    integer :: n
    real, allocatable :: x(:), v(:)
  end type swarm
contains
  subroutine to_device(s)
    type(swarm), intent(inout) :: s
    ! Copying the parent is shallow: its members still lead to the host's memory.
    !$acc enter data copyin(s)
    ! Copying a member of a parent that is present also attaches it, so that
    ! the device's s%x leads to the device's copy. The parent must come first.
    !$acc enter data copyin(s%x, s%v)
  end subroutine to_device

  subroutine drift(s, dt)
    type(swarm), intent(inout) :: s
    real, intent(in) :: dt
    integer :: i
    !$acc parallel loop present(s)
    do i = 1, s%n
      s%x(i) = s%x(i) + dt*s%v(i)
    end do
  end subroutine drift

  subroutine from_device(s)
    type(swarm), intent(inout) :: s
    ! Leave in the opposite order: members first, which detaches them.
    !$acc exit data copyout(s%x) delete(s%v)
    !$acc exit data delete(s)
  end subroutine from_device
end module swarms

program particles
  use swarms
  implicit none
  type(swarm) :: s
  integer :: i, step

  s%n = 1000
  s%v = [(real(i), i=1, s%n)]
  allocate (s%x(s%n), source=0.0)

  call to_device(s)
  do step = 1, 8
    call drift(s, 0.25)
  end do
  call from_device(s)

  print '(a,f0.1)', 'The fastest particle is at ', s%x(s%n)
  if (maxval(abs(s%x - 2*s%v)) > 1e-3) error stop 'the particles did not move'
  print '(a)', 'ok'
end program particles
