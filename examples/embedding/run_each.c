/* run_each ARTIFACT SCRIPT...: runs each script with `sh -c`, in turn, in one warm sandbox. */
#include <ralrun.h>

#include <stdio.h>
#include <sys/wait.h>

static int fail(const ralrun_error* error) {
  fprintf(stderr, "run_each: %s\n", error->message);
  return error->status;
}

static int run(ralrun_sandbox* sandbox, const char* script) {
  const char* argv[] = {"sh", "-c", script, NULL};
  const ralrun_command command = {.argv = argv};
  ralrun_error error;
  ralrun_process* process = ralrun_sandbox_spawn(sandbox, &command, &error);
  if (!process)
    return fail(&error);
  const int status = ralrun_wait(process, NULL);
  ralrun_process_close(process);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int main(int argc, char** argv) {
  if (argc < 3) {
    fputs("usage: run_each ARTIFACT SCRIPT...\n", stderr);
    return 2;
  }
  ralrun_error error;
  ralrun_policy* policy = ralrun_open(argv[1], NULL, &error);
  if (!policy)
    return fail(&error);
  ralrun_sandbox* sandbox = ralrun_sandbox_open(policy, &error);
  ralrun_close(policy);
  if (!sandbox)
    return fail(&error);

  int status = 0;
  for (int next = 2; next < argc && status == 0; ++next)
    status = run(sandbox, argv[next]);
  ralrun_sandbox_close(sandbox);
  return status;
}
