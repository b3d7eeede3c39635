      REAL*8 FUNCTION F(X)
C     Blanks mean nothing, and neither does text after column 72.
      IMPLICIT REAL (A-H), INTEGER(2) (I), CHARACTER*4 (S)
      REAL*8 H, D1 /1.0/                                                SEQ00010
      REAL FUNCTIONS(10)
      CHARACTER*8, T*(*)
      COMMON A, B(2) /C/ D, // E
      EQUIVALENCE (A, T(1:2))
      POINTER (P, Q(10))
      DATA (B(I), I=1,2) /2*-1.5/ K /4HA'!;/
      DO 10 I = 1. 5
      DO 10 E1 = 1, 5
      D O 1 0, J = 1,
     $  5
   10 X = X + 1
      DO 20 WHILE (X .LT. 1)
   20 END DO
      IF (X) 10, 20, 30
      GO TO (10, 20), K
      ASSIGN 10 TO K
      GOTO K
      CALL G(*10, %VAL(K), 'PADDED
     1TO 72')
   30 FORMAT (1X5HA) 'B, I5, 'C d')
      ENTRY G(Y)
	RETURN
	11
      END
      BLOCK DATA
      END BLOCK DATA
