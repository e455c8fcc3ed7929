// Runs a command as it would run on another kind of machine: host USER REFUSED COMMAND...
// USER is a number, or "-" to stay. REFUSED is "-", or some of these with commas between:
//   namespaces  as in Docker
//   mounts      as in Ubuntu 24.04, where the refusal comes at a later step
//   landlock    as in RHEL 9 before 9.6
//   overlays    as before Linux 5.11
//   newer       every call that Linux 4.18 lacks, Landlock's too
#define _GNU_SOURCE
#include <errno.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// Fails the calls `first` to `last` when the `bits` of the argument at `place` equal `value`.
static void refuse_when(int first, int last, int place, unsigned bits, unsigned value, int error) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, first, 0, 5),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, last, 4, 0),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args) + 8 * place),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, bits),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) exit(99);
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) exit(99);
}

// Fails `call` when its first argument has all of `bits`.
static void refuse(int call, unsigned bits, int error) {
    refuse_when(call, call, 0, bits, bits, error);
}

int main(int count, char **words) {
    if (count < 4) return 99;
    int user = atoi(words[1]);
    if (user && (setgroups(0, 0) || setgid(user) || setuid(user))) return 99;
    if (strstr(words[2], "namespaces")) {
        refuse(SYS_clone, CLONE_NEWUSER, EPERM);
        refuse(SYS_unshare, 0, EPERM);
        refuse(SYS_clone3, 0, ENOSYS);
    }
    if (strstr(words[2], "mounts")) refuse(SYS_mount, 0, EACCES);
    if (strstr(words[2], "landlock"))
        refuse_when(SYS_landlock_create_ruleset, SYS_landlock_restrict_self, 0, 0, 0, ENOSYS);
    // A filter cannot read the type's name, but no other new mount is read-only from the start.
    if (strstr(words[2], "overlays"))
        refuse_when(SYS_mount, SYS_mount, 3, MS_RDONLY | MS_BIND, MS_RDONLY, EPERM);
    if (strstr(words[2], "newer")) {
        // From Linux 5.1 on, new calls have the same numbers everywhere.
        refuse_when(SYS_pidfd_send_signal, 1023, 0, 0, 0, ENOSYS);
        refuse(SYS_clone, CLONE_PIDFD, EINVAL);
    }
    // A descriptor that a careless parent leaves open.
    dup2(0, 42);
    execvp(words[3], words + 3);
    return 99;
}
