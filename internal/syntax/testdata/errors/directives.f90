subroutine clauses
  !$acc update copy(a)        ! error: the copy clause is not allowed on '!$acc update'
  !$acc enter data copyinn(a) ! error: 'copyinn' is not a clause
  !$omp taskwait depend(a)    ! error: expected 'iterator', 'in'
  !$omp target update to(a) if(a) device(1) device(2) ! error: given twice
  !$acc loop                  ! error: must be followed by a DO loop
  x = 1
  !$acc atomic capture        ! error: two assignments
  x = 1
  !$acc end atomic
  !$acc declare create(a)     ! error: must come before executable statements
  !$acc wait &                ! error: must start with !$acc
  x = 1
  !$omp parallel do nowait    ! error: the nowait clause is not allowed
  do i = 1, 2
  end do
  !$acc loop reduction(s)     ! error: expected an operator, ':'
  do i = 1, 2
  end do
end
subroutine unclosed
  !$acc data copy(a)          ! error: not closed: expected '!$acc end data'
end
subroutine misspelled
  !$omp paralel               ! error: 'paralel' is not an OpenMP directive
  !$omp end parallel
end
subroutine second_word
  !$acc parallel lop          ! error: 'lop' is not a clause
  do i = 1, 2
  end do
end
subroutine mismatched
  !$omp parallel
  !$omp end single            ! error: does not match the '!$omp parallel' construct
end
subroutine orphan
  !$omp section               ! error: directly inside a sections construct
end
subroutine names
  !$omp critical (a)
  !$omp end critical (b)      ! error: same name at both ends
end
