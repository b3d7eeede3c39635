! Hollerith constants in DATA, assignments, arguments and formats.
      PROGRAM HOLLER
      INTEGER TITLE(2), WORD
      CHARACTER*16 LINE
      DATA TITLE /4HFERR, 2HY!/
      WORD = 4HA, B
      WRITE (LINE, 10) TITLE, WORD
   10 FORMAT (2A4, 3H<'>, A4)
      IF (LINE .NE. 'FERRY!  <''>A, B') STOP 1
      CALL SAME(4HFERR, TITLE(1))
      PRINT '(A)', 'ok'
      END

      SUBROUTINE SAME(I, J)
      IF (I .NE. J) STOP 2
      END
