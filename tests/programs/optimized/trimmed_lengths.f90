! LEN_TRIM with the last mark at every place, and equality of strings that have an integer's size.
program trimmed_lengths
  implicit none
  character(600) :: text
  character(8) :: words(40)
  character(19) :: odd
  integer :: n, last, i

  do n = 0, len(text)
    do last = 0, n
      if (n > 80 .and. mod(last + n, 7) /= 0 .and. last > 9) cycle
      text = ''
      text(n + 1:) = 'beyond'
      if (last > 0) text(last:last) = achar(merge(0, 33, mod(last, 2) == 0))
      if (last > 3) text(last - 3:last - 3) = char(160)
      if (len_trim(text(:n)) /= last) error stop 1
    end do
  end do

  words = [character(8) :: (repeat('a', mod(i, 9)), i=1, 40)]
  if (count(words == 'aaa') /= 5 .or. count(words /= words(8)) /= 36 .or. count(words(:)(1:2) == 'a') /= 5) error stop 2
  if (count(words(:)(3:6) == '') /= 14) error stop 3
  odd = '.abcdefgh.abcdefgh.'
  if (odd(2:9) /= odd(11:18) .or. odd(2:5) == odd(3:6) .or. odd(2:3) /= 'ab') error stop 4
  if (is_yes() .or. .not. is_yes('yes ') .or. is_yes('yes!')) error stop 5
  do n = 0, 4
    odd = 'xxxxxx'
    odd(:n) = 'ab '
    if (odd /= 'ab  '(:n)//repeat('x', 6 - n)) error stop 6
  end do
  print '(a)', 'ok'
contains
  logical function is_yes(answer)
    character(4), intent(in), optional :: answer
    is_yes = present(answer) .and. answer == 'yes'
  end function
end program
