CFLAGS = -O2

springs: main.c mesh.c motion.c mesh.h
	$(CC) $(CFLAGS) main.c mesh.c motion.c -lm -o $@
