! Computed and assigned GO TO, arithmetic IF, shared loop ends, and
! branches into the blocks of an IF.
      PROGRAM JUMPS
      CHARACTER*8 TRAIL
      CHARACTER*4 WORD
      TRAIL = ' '
      DO 40 I = 0, 4
         GO TO (10, 20, 30), I
         TRAIL(I+1:) = '-'
         GO TO 40
   10    TRAIL(I+1:) = 'A'
         GO TO 40
   20    TRAIL(I+1:) = 'B'
         GO TO 40
   30    TRAIL(I+1:) = 'C'
   40 CONTINUE
      IF (TRAIL .NE. '-ABC-') STOP 1

      N = 0
      DO 80 I = -2, 3
         IF (REAL(I)) 50, 60, 70
   50    N = N + 1
         GO TO 80
   60    N = N + 10
         GO TO 80
   70    N = N + 100
   80 CONTINUE
      IF (N .NE. 312) STOP 2

      ASSIGN 90 TO NEXT
      GO TO NEXT
      STOP 3
   90 N = 0
      DO 100 I = 1, 3
         IF (I .EQ. 2) GO TO 100
         DO 100 J = 1, 4
            N = N + 1
  100 CONTINUE
      IF (N .NE. 8) STOP 4

      GO TO 110
      IF (WORD(N)//TRIM(TRAIL) .EQ. 'NEVER') THEN
         STOP 5
  110    N = N + 1
         IF (N .EQ. 9) GO TO 120
         GO TO 130
      ELSE IF (TRIM(TRAIL)//'X' .EQ. 'NEVER') THEN
         STOP 6
  120    N = N + 1
      ELSE
         STOP 7
  130 END IF
      IF (N .NE. 10) STOP 8
      PRINT '(A)', 'ok'
      END

      CHARACTER*4 FUNCTION WORD(N)
      WORD = 'WORD'
      IF (N .GT. 0) STOP 9
      END
