! A string that was never allocated is empty, even in storage that held something else.
type node
  integer :: id = 0
  character(:), allocatable :: name
end type
type(node), pointer :: fresh
integer, allocatable, volatile :: litter(:)
do n = 1, 40
  allocate (litter(n), source=huge(n))
  deallocate (litter)
end do
allocate (fresh)
if (len(fresh%name) /= 0) stop 1
select case (fresh%name)
case ('root')
  stop 2
end select
deallocate (fresh)
print '(a)', 'ok'
end
