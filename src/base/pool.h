/* Runs tasks that beget tasks on a few threads, all of which end before the call returns. */
#pragma once

#include "base/buf.h"

enum { MJ_POOL_MOST_WORKERS = 8 };

typedef struct mj_pool mj_pool;

/* `worker`, from 0, tells the threads apart. Worker 0 is the calling thread. */
typedef mj_status (*mj_task_runner)(mj_pool *pool, void *context, size_t worker, void *task);

/* Uses up to `workers` threads, fewer where the machine has fewer processors or refuses a thread.
 * The first failure ends the run and is returned. */
mj_status mj_pool_run(mj_task_runner run, void *context, size_t workers, void *first_task);

mj_status mj_pool_add(mj_pool *pool, void *task);

/* Calls `run` for each index below `count`. A thread takes `batch` of them at a time. */
typedef mj_status (*mj_item_runner)(void *context, size_t worker, size_t index);
mj_status mj_pool_each(mj_item_runner run, void *context, size_t count, size_t batch);
