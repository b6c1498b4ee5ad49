#include "worker.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void set_path(const char *variable, const char *folder, const char *name)
{
    char path[4200];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    setenv(variable, path, 1);
}

static _Noreturn void become_worker(const struct peer *peer, const struct setting *setting, int socket)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* a stopped worker would outlive an interrupted driver */
    dup2(socket, WORKER_SOCKET);
    dup2(setting->data_file, WORKER_DATA_FILE);
    setenv("ROSEHIP_DEVICE", setting->device, 1);
    set_path("ROSEHIP_CACHE_DIR", setting->cache, "rosehip");
    set_path("POCL_CACHE_DIR", setting->cache, "pocl");
    set_path("CUDA_CACHE_PATH", setting->cache, "cuda");
    if (peer == &intel_peer && setting->intel_prefix) {
        set_path("LD_LIBRARY_PATH", setting->intel_prefix, "lib");
        set_path("OCL_ICD_VENDORS", setting->intel_prefix, "etc/OpenCL/vendors");
    }
    execl("/proc/self/exe", "rosehip-bench", "--worker", peer->name, (char *)NULL);
    _exit(127);
}

struct reply worker_start(struct worker *worker, const struct setting *setting)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
        return (struct reply){.text = "cannot make a socket pair"};
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        become_worker(worker->peer, setting, ends[1]);
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return (struct reply){.text = "cannot start a process"};
    }
    worker->process = child;
    worker->socket = ends[0];
    return worker_ask(worker, (struct request){.command = OPEN});
}

struct reply worker_ask(struct worker *worker, struct request request)
{
    struct reply reply;
    kill(worker->process, SIGCONT);
    if (send(worker->socket, &request, sizeof request, MSG_NOSIGNAL) != sizeof request ||
        recv(worker->socket, &reply, sizeof reply, 0) != sizeof reply)
        reply = (struct reply){.text = "its process died"};
    if (reply.ok)
        kill(worker->process, SIGSTOP);
    else
        worker_end(worker);
    return reply;
}

void worker_end(struct worker *worker)
{
    if (!worker->process)
        return;
    close(worker->socket);
    kill(worker->process, SIGCONT);
    waitpid(worker->process, NULL, 0);
    worker->process = 0;
}
