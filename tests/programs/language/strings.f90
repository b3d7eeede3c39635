! Strings are cut, padded, compared and selected on as Fortran says.
program strings
  implicit none
  character(6) :: s
  character(2) :: parts(3)
  integer :: n
  s = 'abcdef'
  s = s(4:)//s(:3)
  if (s /= 'defabc') error stop 1
  s(2:5) = s(1:4)
  if (s /= 'ddefac') error stop 2
  s = 'x'//'yyyy'//trim(s)
  if (s /= 'xyyyyd') error stop 3
  n = 0
  s = s(3:n)//'z'
  if (s /= 'z' .or. len(s(3:n)) /= 0) error stop 4
  if (.not. ('a' < 'a!' .and. s > 'z'//achar(9) .and. char(200) > s(1:1))) error stop 5
  parts = [character(2) :: 'a', 'bcd', s]
  if (any(adjustr(parts) /= [' a', 'bc', ' z'])) error stop 6
  if (kind_of('apple') + kind_of('m  ') + kind_of('zoo') + kind_of('n') /= 111) error stop 7
  if (framed(trim(s)) /= '[z]' .or. len(framed(s)) /= 8) error stop 8
  print '(a)', 'ok'
contains
  integer function kind_of(word)
    character(*), intent(in) :: word
    select case (word)
    case (:'b')
      kind_of = 1
    case ('m')
      kind_of = 10
    case ('x':)
      kind_of = 100
    case default
      kind_of = 0
    end select
  end function
  function framed(word)
    character(*), intent(in) :: word
    character(len(word) + 2) :: framed
    framed = '['//word//']'
  end function
end program
