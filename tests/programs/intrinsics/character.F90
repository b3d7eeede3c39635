! expect: pass
#ifndef SELF
#define SELF "character.F90"
#include "twice.inc"
#else
character(12), INPUT :: s = '  ab cab'
character(70), INPUT :: long = 'a long text, with a tail of blanks'
character(3), INPUT :: words(3) = ['b  ', ' a ', '   ']
character(0), INPUT :: empty = ''
character(6, 4), INPUT :: wide = 4_' abab'
character(10), INPUT :: name = 'ISO_10646'
character, INPUT :: high = char(200)
integer, INPUT :: two = 2
logical, INPUT :: back = .true.

ASSERT(len(s) == 12 .and. len(s(two:5)) == 4 .and. len(s(5:two)) == 0 .and. len(words) == 3 .and. kind(len(s, 8)) == 8)
ASSERT(len_trim(s) == 8 .and. len_trim(long) == 34 .and. len_trim(empty) == 0 .and. all(len_trim(words) == [1, 2, 0]) .and. len_trim(wide) == 5)
ASSERT(trim(s) // '|' == '  ab cab|' .and. len(trim(words(3))) == 0 .and. len(trim(wide)) == 5 .and. lnblnk(s) == 8)
ASSERT(adjustl(s) == 'ab cab' .and. adjustr(s) == '      ab cab' .and. len(adjustl(s)) == 12 .and. adjustl(wide) == 4_'abab')
ASSERT(all(adjustl(words) == ['b', 'a', ' ']) .and. all(adjustr(words) == ['  b', '  a', '   ']) .and. adjustl(empty) == '')
ASSERT(repeat(s(3:5), two) // '|' == 'ab ab |' .and. len(repeat(s, two - 2)) == 0 .and. len(repeat(empty, two)) == 0)
ASSERT(index(s, 'ab') == 3 .and. index(s, 'ab', back) == 7 .and. index(s, 'abc') == 0 .and. index(s, 'b', back=back) == 8)
ASSERT(index(s, empty) == 1 .and. index(s, empty, back) == 13 .and. index(empty, s) == 0 .and. index(s, s, back) == 1 .and. index(s, 'ax', back) == 0)
ASSERT(all(index(words, 'a') == [0, 2, 0]) .and. all(index(s, 'a', [.false., back]) == [3, 7]) .and. index(long, 'tail', kind=8) == 21)
ASSERT(index(wide, 4_'ab') == 2 .and. index(wide, 4_'ab', back) == 4 .and. index(wide, 4_'x') == 0)
ASSERT(scan(s, 'cb') == 4 .and. scan(s, 'ca', back) == 7 .and. scan(s, 'c') == 6 .and. scan(s, empty) == 0 .and. scan(s // high, high // 'z') == 13)
ASSERT(verify(s, ' ') == 3 .and. verify(s, ' ab', back) == 6 .and. verify(s, 'abc ') == 0 .and. verify(s, empty) == 1)
ASSERT(scan(wide, 4_'b') == 3 .and. scan(wide, 4_'ba', back) == 5 .and. verify(wide, 4_' a') == 3 .and. verify(wide, 4_' ', back) == 5)
ASSERT(ichar(s(3:3)) == 97 .and. iachar(s(1:1)) == 32 .and. ichar(high) == 200 .and. ichar(char(1000 * two, 4)) == 2000)
ASSERT(char(63 + two) == 'A' .and. all(achar(96 + [1, two]) == ['a', 'b']) .and. new_line(s) == achar(10))
ASSERT(lge(s, s(:8)) .and. lle(s, s(:8)) .and. lgt(words(1), words(2)) .and. llt(s, high) .and. s(:4) // achar(9) < s(:4) .and. wide > 4_' aba')
ASSERT(max(words(1), s) == 'b' .and. len(max(words(1), s)) == 12 .and. min(words(1), words(2), 'c') == ' a')
ASSERT(selected_char_kind(name) == 4 .and. selected_char_kind('Ascii ') == 1 .and. selected_char_kind(s) == -1)
#endif
