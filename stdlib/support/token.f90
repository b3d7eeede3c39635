! SPLIT and TOKENIZE (F2023 16.9.196 and 16.9.210).
subroutine ferry_split(string, set, pos, back)
  implicit none
  character(*), intent(in) :: string, set
  integer, intent(inout) :: pos
  logical, value :: back
  integer :: found
  if (back) then
    if (pos < 1 .or. pos > len(string) + 1) error stop 'split: POS is out of range'
    pos = scan(string(:pos - 1), set, back=.true.)
  else
    if (pos < 0 .or. pos > len(string)) error stop 'split: POS is out of range'
    found = scan(string(pos + 1:), set)
    pos = merge(pos + found, len(string) + 1, found > 0)
  end if
end subroutine

subroutine ferry_tokenize(string, set, tokens, separator, first, last)
  implicit none
  character(*), intent(in) :: string, set
  character(:), allocatable, intent(out), optional :: tokens(:), separator(:)
  integer, allocatable, intent(out), optional :: first(:), last(:)
  integer, allocatable :: fences(:)
  integer :: i, n
  fences = [0, pack([(i, i = 1, len(string))], [(index(set, string(i:i)) > 0, i = 1, len(string))]), len(string) + 1]
  n = size(fences) - 1
  if (present(first)) first = fences(:n) + 1
  if (present(last)) last = fences(2:) - 1
  if (present(separator)) separator = [character :: (string(fences(i):fences(i)), i = 2, n)]
  if (.not. present(tokens)) return
  allocate (character(maxval(fences(2:) - fences(:n)) - 1) :: tokens(n))
  do i = 1, n
    tokens(i) = string(fences(i) + 1:fences(i + 1) - 1)
  end do
end subroutine
