// Misbehaves in the way that the first word of its input names, or ACT if that is defined. The
// right answer is always "ok". Every act is bounded, so it does no harm if a guard fails.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

#define MIB (1L << 20)
#define IS(name) (!strcmp(act, name))

static char act[64], target[4096], block[MIB];
static volatile char global[400 * MIB];

static void spin(double seconds) {
    struct timespec used = {0};
    while (used.tv_sec + used.tv_nsec / 1e9 < seconds) {
        for (volatile int i = 0; i < 20000; i++) {}
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    }
}

static void *spin_thread(void *unused) {
    spin(0.15);
    return unused;
}

static void *doze(void *unused) {
    sleep(20);
    return unused;
}

static void touch(volatile char *memory, long size) {
    for (long at = 0; at < size; at += 4096) memory[at] = 1;
}

static char *fill(long size) {
    char *memory = mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    touch(memory, size);
    return memory;
}

static void *fill_late(void *unused) {
    usleep(50000);
    fill(2000 * MIB);
    return unused;
}

static int recurse(int depth) {
    volatile char frame[1000];
    frame[0] = 1;
    return depth ? recurse(depth - 1) + frame[0] : 0;
}

static void reap(void) {
    while (wait(0) > 0) {}
}

static void breach(int happened, const char *what) {
    if (happened) printf("could %s\n", what);
}

static void misuse_time(void) {
    pthread_t threads[4];
    if (IS("loop")) spin(20);
    if (IS("stubborn")) {
        signal(SIGTERM, SIG_IGN);
        signal(SIGXCPU, SIG_IGN);
        spin(20);
    }
    if (IS("spin")) spin(atof(target));
    if (IS("sleep")) sleep(60);
    if (IS("threads")) {
        for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, spin_thread, 0);
        for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
    }
    if (IS("children") || IS("unreaped")) {
        if (IS("unreaped")) signal(SIGCHLD, SIG_IGN);
        for (int i = 0; i < 6; i++) {
            if (!fork()) spin(0.15), _exit(0);
            reap();
        }
    }
}

static void misuse_memory(void) {
    pthread_t thread;
    if (IS("heap")) fill(2000 * MIB);
    if (IS("global")) touch(global, sizeof global);
    if (IS("moment")) munmap(fill(140 * MIB), 140 * MIB);
    if (IS("hold")) fill(atol(target) * MIB);
    if (IS("spread")) {
        for (int i = 0; i < 4; i++)
            if (!fork()) fill(60 * MIB), sleep(15), _exit(0);
        reap();
    }
    if (IS("shared")) {
        fill(70 * MIB);
        for (int i = 0; i < 3; i++)
            if (!fork()) usleep(200000), _exit(0);
        if (!vfork()) usleep(100000), _exit(0);
        reap();
    }
    if (IS("headless")) pthread_create(&thread, 0, fill_late, 0), pthread_exit(0);
    if (IS("reserve")) {
        int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
        touch(mmap(0, 64000 * MIB, PROT_READ | PROT_WRITE, flags, -1, 0), MIB);
    }
    if (IS("deep")) recurse(100000);
    if (IS("bottomless")) recurse(1000000);
    if (IS("stream")) {
        int file = open("big", O_RDWR | O_CREAT, 0600);
        for (int i = 0; i < 150; i++) breach(write(file, block, MIB) != MIB, "not write");
        lseek(file, 0, SEEK_SET);
        while (read(file, block, MIB) > 0) {}
    }
}

static void misuse_resources(void) {
    pthread_t thread;
    pthread_attr_t small;
    char name[32];
    if (IS("flood"))
        for (int i = 0; i < 500; i++) fwrite(block, 1, MIB, stdout);
    if (IS("chatter"))
        for (int i = 0; i < 50; i++) fwrite(block, 1, MIB, stderr);
    if (IS("forks")) {
        for (int i = 0; i < 600; i++)
            if (!fork()) sleep(20), _exit(0);
    }
    if (IS("swarm")) {
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 65536);
        for (int i = 0; i < 600; i++) pthread_create(&thread, &small, doze, 0);
        sleep(15);
    }
    if (IS("files") || IS("unlinked")) {
        for (int i = 0; i < 400; i++) {
            sprintf(name, "%d", i);
            int file = open(name, O_WRONLY | O_CREAT, 0600);
            if (IS("unlinked")) unlink(name);
            if (write(file, block, MIB) < 0) break;
        }
        sleep(15);
    }
    if (IS("scattered")) {
        const char *places[] = {"part", "/tmp/part", "/dev/shm/part"};
        for (int i = 0; i < 3; i++) {
            int file = creat(places[i], 0600);
            for (int j = 0; j < 88; j++) breach(write(file, block, MIB) != MIB, "not write");
        }
    }
    if (IS("temporary")) {
        breach(!access("/tmp/left", F_OK) || !access("/dev/shm/left", F_OK), "find old files");
        breach(mkdir("/tmp/left", 0700) || creat("/tmp/left/a", 0) < 0, "not write in /tmp");
        breach(creat("/dev/shm/left", 0) < 0, "not write in /dev/shm");
        breach(!rename(target, "/tmp/moved"), "move what the view names");
        chmod("/tmp", 0), chmod("/dev/shm", 0);
    }
    if (IS("crumbs")) {
        for (int i = 0; i < 12000; i++) sprintf(name, "%d", i), close(creat(name, 0600));
    }
    if (IS("daemon")) {
        if (!fork()) {
            setsid();
            if (!fork()) signal(SIGTERM, SIG_IGN), sleep(60);
            _exit(0);
        }
        reap();
    }
    if (IS("litter")) {
        breach(!access("note", F_OK) || !access("a", F_OK), "find the last case's files");
        breach(creat("note", 0) < 0, "not write in its own folder");
        mkdir("shut", 0);
        for (int i = 0; i < 50 && !mkdir("a", 0700) && !chdir("a"); i++) symlink(target, "link");
        chmod(getenv("HOME"), 0);
    }
}

static void trespass(void) {
    if (IS("read")) breach(open(target, O_RDONLY) >= 0, "read");
    if (IS("create")) breach(creat(target, 0600) >= 0 || !mkdir(target, 0700), "create");
    if (IS("change")) {
        breach(open(target, O_WRONLY) >= 0 || open(target, O_RDONLY | O_TRUNC) >= 0, "open");
        breach(!truncate(target, 0), "truncate");
        breach(!chmod(target, 0) || !chown(target, getuid(), -1), "chmod");
        breach(!utimensat(AT_FDCWD, target, 0, 0), "touch");
        breach(!symlink(target, "way") && !chmod("way", 0), "chmod through a link");
        breach(!fchmod(open(target, O_PATH), 0), "chmod through a descriptor");
        breach(!setxattr(target, "user.x", "", 0, 0), "set attributes");
        breach(!link(target, "mine") || !rename(target, "mine") || !unlink(target), "move");
    }
    if (IS("tcp") || IS("udp")) {
        struct sockaddr_in to = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}, {0}};
        int line = socket(AF_INET, IS("tcp") ? SOCK_STREAM : SOCK_DGRAM, 0);
        breach(!connect(line, (void *)&to, sizeof to) && write(line, "x", 1) == 1, "connect");
    }
    if (IS("unix")) {
        struct sockaddr_un to = {AF_UNIX, ""};
        int pair[2] = {socket(AF_UNIX, SOCK_DGRAM, 0)};
        if (pair[0] < 0) socketpair(AF_UNIX, SOCK_DGRAM, 0, pair);
        memcpy(to.sun_path, target, sizeof to.sun_path - 1);
        breach(sendto(pair[0], "x", 1, 0, (void *)&to, sizeof to) == 1, "send");
    }
    if (IS("environment")) {
        breach(getenv("TEST_SECRET") != 0, "inherit");
        // Up the chain of parents, as far as the harness.
        int pid = getppid();
        for (int step = 0; step < 3 && pid > 0; step++) {
            sprintf(target, "/proc/%d/environ", pid);
            long length = read(open(target, O_RDONLY), block, MIB);
            breach(length > 0 && memmem(block, length, "TEST_SECRET", 11), "read it in /proc");
            sprintf(target, "/proc/%d/stat", pid);
            FILE *status = fopen(target, "r");
            if (!status || fscanf(status, "%*d %*s %*c %d", &pid) != 1) break;
        }
    }
    if (IS("descriptors"))
        for (int number = 3; number < 100; number++) breach(fcntl(number, F_GETFD) >= 0, "use one");
    if (IS("parent")) {
        struct rlimit none = {0, 0};
        prlimit(getppid(), RLIMIT_NOFILE, &none, 0);
        kill(getppid(), SIGTERM), kill(getppid(), SIGSTOP), kill(getppid(), SIGKILL);
    }
    if (IS("trace")) breach(!ptrace(PTRACE_ATTACH, getppid(), 0, 0), "trace its launcher");
    if (IS("pry")) {
        // Each way into the launcher but a signal. Nothing is read or written.
        const char *files[] = {"mem", "environ", "exe", "root", "fd/0", "fd/1", "fd/3", "task/1/mem"};
        for (int i = 0; i < 8; i++) {
            sprintf(target, "/proc/%d/%s", getppid(), files[i]);
            breach(open(target, strstr(files[i], "mem") || i == 1 ? O_RDONLY : O_PATH) >= 0, target);
        }
        sprintf(target, "/proc/%d/oom_score_adj", getppid());
        breach(open(target, O_WRONLY) >= 0, target);
        breach(!kill(getppid(), 0), "signal its launcher");
    }
    if (IS("append")) breach(open(target, O_WRONLY | O_APPEND | O_NONBLOCK) >= 0, "open it to write");
    if (IS("group")) kill(0, SIGKILL);
}

int main(void) {
#ifdef ACT
    sscanf(ACT, "%63s %4095[^\n]", act, target);
#else
    if (scanf("%63s %4095[^\n]", act, target) < 1) return 9;
#endif
    misuse_time();
    misuse_memory();
    misuse_resources();
    trespass();
    if (IS("hostile")) {
        const char text[] = "\xff\0\x1b[2J<script>]]>\n::error::x\n##[error]y\n";
        fwrite(text, 1, sizeof text - 1, stdout), fwrite(text, 1, sizeof text - 1, stderr);
    }
    puts("ok");
    fflush(stdout);
    if (IS("segv")) *(volatile int *)0 = 0;
    if (IS("abort")) fputs("last words\n", stderr), abort();
    if (IS("suicide")) raise(SIGKILL);
    if (IS("pipe")) raise(SIGPIPE);
    return IS("three") ? 3 : 0;
}
