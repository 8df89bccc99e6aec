/* libralrun: judge requests and spawn confined commands from your own process.
 *
 * Every function may be called from any thread, and none changes the calling process. A function
 * that fails returns NULL or -1 and fills `error`, which may itself be NULL. An object must not be
 * in use by another thread when it is closed.
 *
 * A sandbox or process belongs to the process that made it, and ends with it. A forked child may
 * spawn in an inherited sandbox; closing what it inherited frees only its own copy. */
#ifndef RALRUN_H
#define RALRUN_H

#ifdef __cplusplus
extern "C" {
#endif

#define RALRUN_API __attribute__((visibility("default")))

/* NOLINTBEGIN(modernize-use-using,performance-enum-size,readability-identifier-naming): C. */
typedef struct ralrun_policy ralrun_policy;
typedef struct ralrun_sandbox ralrun_sandbox;
typedef struct ralrun_process ralrun_process;

typedef struct ralrun_error {
  int status; /* What `ralrun` would exit with: 125, 126 or 127. */
  char message[1024];
} ralrun_error;

/* Any member may be NULL. */
typedef struct ralrun_options {
  const char* cwd;      /* Binds the `cwd` place of a relocatable artifact. */
  const char* engine;   /* As `ralrun --engine`. */
  const char* launcher; /* The `ralrun` program; by default, the one installed with the library. */
} ralrun_options;

typedef enum ralrun_operation { RALRUN_READ, RALRUN_WRITE, RALRUN_RUN } ralrun_operation;

typedef struct ralrun_command {
  const char* const* argv; /* Ends with NULL. A bare name is found on the command's own PATH. */
  const char* const* envp; /* Ends with NULL. NULL passes the caller's environment. */
  const char* directory;   /* NULL is the caller's. */
  const int* streams;      /* Standard input, output and error. NULL passes the caller's. */
} ralrun_command;

/* `options` may be NULL. */
RALRUN_API ralrun_policy* ralrun_open(const char* artifact, const ralrun_options* options,
                                      ralrun_error* error);
/* Sandboxes and processes made from the policy live on. */
RALRUN_API void ralrun_close(ralrun_policy* policy);

/* 1 if allowed, else 0. Follows the links in `path`, and sees exclusions and bare names as they
 * resolve now. */
RALRUN_API int ralrun_judge(ralrun_policy* policy, ralrun_operation operation, const char* path);
/* The same with no system call, for an absolute path that has no link, `.` or `..` in it. It sees
 * exclusions and bare names as the latest `ralrun_open`, `ralrun_judge` or `ralrun_explain` did. */
RALRUN_API int ralrun_judge_resolved(ralrun_policy* policy, ralrun_operation operation,
                                     const char* path);
/* 1 if allowed, else 0: "net" (all of it), "net HOST[:PORT]", "gpu", "env NAME",
 * "limit NAME[=AMOUNT]", or the verb "read", "write", "tui", "chdir" or "detach". */
RALRUN_API int ralrun_allows(ralrun_policy* policy, const char* feature);
/* What `ralc explain` would print. Release it with free(). */
RALRUN_API char* ralrun_explain(ralrun_policy* policy, ralrun_operation operation,
                                const char* path);

/* Starts a command in a sandbox of its own, which ends with it. */
RALRUN_API ralrun_process* ralrun_spawn(ralrun_policy* policy, const ralrun_command* command,
                                        ralrun_error* error);

/* Sets up a warm sandbox. Its commands share its /tmp, loopback and process table. */
RALRUN_API ralrun_sandbox* ralrun_sandbox_open(ralrun_policy* policy, ralrun_error* error);
RALRUN_API ralrun_process* ralrun_sandbox_spawn(ralrun_sandbox* sandbox,
                                                const ralrun_command* command, ralrun_error* error);
/* Returns once everything inside has ended. Its processes can still be waited for. */
RALRUN_API void ralrun_sandbox_close(ralrun_sandbox* sandbox);

/* Signals the command's process group. */
RALRUN_API int ralrun_signal(ralrun_process* process, int signal, ralrun_error* error);
/* Becomes readable when the command has ended, for poll() and event loops. Do not read or close
 * it. */
RALRUN_API int ralrun_process_fd(const ralrun_process* process);
/* Waits for the command, and returns its status as waitpid() reports it. */
RALRUN_API int ralrun_wait(ralrun_process* process, ralrun_error* error);
/* Kills the command if it is still running. */
RALRUN_API void ralrun_process_close(ralrun_process* process);
/* NOLINTEND(modernize-use-using,performance-enum-size,readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
