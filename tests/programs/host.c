// Runs a command as it would run on another kind of machine: host USER REFUSED COMMAND...
// USER is a number, or "-" to stay. REFUSED is "namespaces" as in Docker, "mounts" as in Ubuntu
// 24.04, where the refusal comes at a later step, "landlock" as in an old kernel, or "-".
#define _GNU_SOURCE
#include <errno.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// Fails `call` when its first argument has one of `bits`, or always if there are none.
static void refuse(int call, unsigned bits, int error) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[0])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, bits, 0, bits != 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) exit(99);
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) exit(99);
}

int main(int count, char **words) {
    if (count < 4) return 99;
    int user = atoi(words[1]);
    if (user && (setgroups(0, 0) || setgid(user) || setuid(user))) return 99;
    if (!strcmp(words[2], "namespaces")) {
        refuse(SYS_clone, CLONE_NEWUSER, EPERM);
        refuse(SYS_unshare, 0, EPERM);
        refuse(SYS_clone3, 0, ENOSYS);
    }
    if (!strcmp(words[2], "mounts")) refuse(SYS_mount, 0, EACCES);
    if (!strcmp(words[2], "landlock")) refuse(SYS_landlock_create_ruleset, 0, ENOSYS);
    // A descriptor that a careless parent leaves open.
    dup2(0, 42);
    execvp(words[3], words + 3);
    return 99;
}
