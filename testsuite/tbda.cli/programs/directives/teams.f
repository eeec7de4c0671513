C     Loops that share a team, of which each has its own inner counter.
C     inputs: 1
      PROGRAM TEAMS
      INTEGER A(40, 60), B(40, 60), I, J, K, TIME, TOTAL
      LOGICAL DEBUG
      PARAMETER (DEBUG = .FALSE.)
      A = 1
      TOTAL = 0
      DO 90 TIME = 1, 60
      J = TIME + IARGC()
C     expect: proved
      DO 10 I = 1, 60
      DO 10 K = 1, 40
   10 B(K, I) = MOD(A(K, 61 - I) + J, 100)
C     expect: proved .*private\(j\)
      DO 30 I = 1, 60
      DO 20 J = 1, 40
      A(J, I) = B(J, 61 - I) + J
   20 CONTINUE
   30 CONTINUE
      K = TIME + IARGC()
      DO I = 1, 60
      DO J = 1, 40
      TOTAL = TOTAL + MOD(A(J, I) + K, 9)
      END DO
      END DO
      DO I = 1, 60
      IF (DEBUG) PRINT *, (A(K, I), K = 1, 40)
      DO J = 1, 40
      A(J, I) = A(J, I) + MOD(B(J, I), 3)
      END DO
      END DO
   90 CONTINUE
      PRINT *, TOTAL
      DO TIME = 1, 400
      CALL BOTH(A, B, 300)
      END DO
      PRINT *, A(1, 1), B(40, 6)
      END

      SUBROUTINE BOTH(X, Y, N)
      INTEGER X(N), Y(N), I
      DO 10 I = 1, N
   10 X(I) = MOD(X(I) + I, 1000)
      DO 20 I = 1, N
   20 Y(I) = MOD(Y(I) + I, 999)
      DO 30 I = 1, N
   30 Y(I) = MOD(Y(I) + X(N + 1 - I), 998)
      END
