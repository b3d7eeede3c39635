! A declaration or a DATA statement may give a pointer its first target.
module targets
  implicit none
  type :: link
    integer, pointer :: p
  end type
  integer, target :: x = 42, list(5) = [1, 2, 3, 4, 5]
  integer, pointer :: odd(:) => list(::2), q
  type(link) :: links(2)
  data q /x/, links(1)%p /x/, links(2)%p /null()/
end module

program initial_targets
  use targets
  implicit none
  real, save, target :: y = 1.5
  real, pointer :: r
  data r /y/
  x = x + 1
  if (q /= 43 .or. links(1)%p /= 43 .or. associated(links(2)%p)) stop 1
  if (any(odd /= [1, 3, 5]) .or. .not. associated(r, y)) stop 2
  print '(a)', 'ok'
end program
