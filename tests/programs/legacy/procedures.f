! ENTRY, alternate returns, statement functions, and dummy procedures.
      PROGRAM CALLS
      INTRINSIC SQRT
      EXTERNAL TWICE
      SQUARE(X) = X*X
      DIST(X, Y) = SQRT(SQUARE(X) + SQUARE(Y)) + SHIFT
      SHIFT = 1
      X = 100
      IF (DIST(3., 4.) .NE. 6 .OR. X .NE. 100) STOP 1
      IF (TWICE(2.) .NE. 4 .OR. NEXT(2) .NE. 3) STOP 2
      IF (APPLY(SQRT, 9.) + APPLY(TWICE, 9.) .NE. 21) STOP 3

      CALL CHOOSE(2, *10, *20)
   10 STOP 4
   20 CALL CHOOSE(3, *10, *10)
      CALL IFODD(*30, 1)
      STOP 5
   30 CALL IFODD(*10, 2)
      PRINT '(A)', 'ok'
      END

      FUNCTION TWICE(X)
      TWICE = 2*X
      RETURN
      ENTRY NEXT(N)
      NEXT = N + 1
      END

      FUNCTION APPLY(F, X)
      APPLY = F(X)
      END

      SUBROUTINE CHOOSE(N, *, *)
      RETURN N
      ENTRY IFODD(*, N)
      IF (MOD(N, 2) .EQ. 1) RETURN 1
      END
