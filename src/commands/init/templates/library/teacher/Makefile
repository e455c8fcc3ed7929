CFLAGS = -O2 -Wall

list: driver.c list.c list.h
	$(CC) $(CFLAGS) -o $@ driver.c list.c
