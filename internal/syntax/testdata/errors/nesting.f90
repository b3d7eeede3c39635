module m
  type t                      ! error: type definition 't' is not closed
    integer i
  interface
    subroutine s
      x = 1                   ! error: interface body cannot have executable
    end
  end interface
contains
  subroutine unclosed
    do i = 1, 2
      if (a) then             ! error: the IF construct is not closed: expected END IF
    end do
  end subroutine
  subroutine crossed
    do i = 1, 2
      if (a) then             ! error: the IF construct is not closed
    end do
    end if
  end subroutine
  subroutine wrong_end
    do i = 1, 2
    end if                    ! error: END IF does not match the DO loop
  end subroutine
  subroutine missing_then
    if (a)                    ! error: expected 'then'
    else
    end if
  end subroutine
  subroutine misspelled
    iff (a) then              ! error: 'iff' does not start a statement
    end if
  end subroutine
  subroutine names
    one: do
    end do two                ! error: 'two' does not match DO loop 'one'
    three: if (a) then
    end if                    ! error: must repeat the name
  end subroutine other        ! error: 'other' does not match subroutine 'names'
  subroutine labelled
    do 10 i = 1, 2            ! error: expected a statement labelled 10
  end subroutine
  subroutine branches
    if (a) then
    else
    else                      ! error: no branch can follow
    end if
  end subroutine
  subroutine stray
    case (1)                  ! error: CASE matches nothing
  end subroutine
  function kind_of()
  end subroutine              ! error: END SUBROUTINE cannot end function
  subroutine endless
  subroutine next             ! error: starts inside subroutine 'endless'
  end subroutine
end module
program truncated
  do                          ! error: the DO loop is not closed
