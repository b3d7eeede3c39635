! Final subroutines run on every way out of a scope: an object's own, its components', then its parent's.
module logged
  implicit none
  character(:), allocatable :: trace
  type :: base
    character :: tag = 'b'
  contains
    final :: drop, drop_many
  end type
  type, extends(base) :: child
    type(base), allocatable :: part
  contains
    final :: drop_child
  end type
contains
  subroutine drop(x)
    type(base), intent(inout) :: x
    trace = trace//x%tag
  end subroutine
  subroutine drop_many(x)
    type(base), intent(inout) :: x(:)
    trace = trace//achar(iachar('0') + size(x))
  end subroutine
  subroutine drop_child(x)
    type(child), intent(inout) :: x
    trace = trace//'C'
  end subroutine
  subroutine leave(early)
    logical, intent(in) :: early
    type(base) :: outer(3)
    integer :: i
    do i = 1, 3
      block
        type(base) :: inner
        inner%tag = achar(iachar('h') + i)
        if (i == 1) cycle
        if (early) return
        exit
      end block
    end do
    trace = trace//'.'
  end subroutine
end module
program finalization
  use logged
  implicit none
  class(base), allocatable :: x
  trace = ''
  call leave(.true.)
  call leave(.false.)
  if (trace /= 'ij3ij.3') error stop 1
  trace = ''
  allocate (child :: x)
  select type (x)
  type is (child)
    allocate (x%part)
    x%part%tag = 'p'
  end select
  deallocate (x)
  if (trace /= 'Cpb') error stop 2
  print '(a)', 'ok'
end program
