C     Fortran 77's storage: a local that -fopenmp would move to the stack, a dummy that is longer
C     than it says, and labels in a loop that is copied.
C     inputs: 0 | 1
      SUBROUTINE LARGE(N)
      INTEGER TABLE(6000000)
C     expect: proved
      DO 10 I = 1, N
         TABLE(I) = 3 * I
   10 CONTINUE
      IF (N .GT. 0) PRINT *, TABLE(N)
      END

      SUBROUTINE ADDUP(M, N, A, Y)
      INTEGER A(M, N), Y(1)
C     expect: declined
      DO 20 J = 1, N
         DO 10 I = 1, M
            Y(I) = Y(I) + A(I, J)
   10    CONTINUE
   20 CONTINUE
      END

      SUBROUTINE COUNTS(N, A)
      INTEGER A(*)
C     expect: guarded
      DO 20 K = 1, N
         IF (MOD(K, 3) .EQ. 0) GO TO 20
         A(K) = A(K) + K
   20 CONTINUE
      PRINT *, K
      END

      PROGRAM MAIN
      INTEGER A(30, 100), Y(30)
      CHARACTER*8 WORD
      N = 3000
      CALL GET_COMMAND_ARGUMENT(1, WORD)
      IF (WORD .NE. ' ') READ (WORD, *) N
      A = 1
      Y = 0
      CALL LARGE(N)
      CALL COUNTS(N, A)
      CALL ADDUP(30, 100, A, Y)
      PRINT *, Y(1), Y(30)
      END
