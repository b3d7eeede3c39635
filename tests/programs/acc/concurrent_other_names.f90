! flags: -stdpar
! devices: host sim
! A scalar that an iteration sets is not made private if the iteration also reads it by another name.
program concurrent_other_names
  implicit none
  integer :: a(100), hosted, named, i
  do concurrent (i = 1:100)
    hosted = 2*i
    a(i) = from_host()
  end do
  if (sum(a) /= 10100) error stop 1
  associate (other => named)
    do concurrent (i = 1:100)
      named = 3*i
      a(i) = other
    end do
  end associate
  if (sum(a) /= 15150) error stop 2
  print *, 'ok'
contains
  pure integer function from_host()
    from_host = hosted
  end function
end program
