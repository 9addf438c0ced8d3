#include "base/pool.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

struct mj_pool {
  mj_task_runner run;
  void *context;
  pthread_mutex_t lock; /* guards all that follows */
  pthread_cond_t changed;
  MJ_VEC(void *) tasks;
  size_t joined, busy;
  mj_status status;
  char message[MJ_MESSAGE_SIZE];
};

mj_status mj_pool_add(mj_pool *pool, void *task) {
  pthread_mutex_lock(&pool->lock);
  mj_status status = MJ_PUSH(&pool->tasks, task);
  pthread_cond_signal(&pool->changed);
  pthread_mutex_unlock(&pool->lock);
  return status;
}

/* Called with the lock held, and returns with it held. */
static void work(mj_pool *pool, size_t worker) {
  while (!pool->status && (pool->tasks.count || pool->busy)) {
    if (!pool->tasks.count) {
      pthread_cond_wait(&pool->changed, &pool->lock);
      continue;
    }
    void *task = pool->tasks.items[--pool->tasks.count];
    pool->busy++;
    pthread_mutex_unlock(&pool->lock);
    mj_status status = pool->run(pool, pool->context, worker, task);
    pthread_mutex_lock(&pool->lock);
    pool->busy--;
    if (status && !pool->status) {
      pool->status = status;
      snprintf(pool->message, sizeof pool->message, "%s", mj_error_message());
    }
  }
  pthread_cond_broadcast(&pool->changed);
}

static void *helper_main(void *argument) {
  mj_pool *pool = argument;
  pthread_mutex_lock(&pool->lock);
  work(pool, ++pool->joined);
  pthread_mutex_unlock(&pool->lock);
  return NULL;
}

/* Returns how many processors there are for helpers. Linux often starts a thread beside its
 * creator, and takes longer to move it than a scan lasts: so helpers are kept off that one. */
static size_t place_helpers(pthread_attr_t *attributes) {
#if defined(MJ_HAVE_AFFINITY)
  cpu_set_t others;
  int own = sched_getcpu();
  if (own >= 0 && sched_getaffinity(0, sizeof others, &others) == 0) {
    CPU_CLR((size_t)own, &others);
    if (CPU_COUNT(&others))
      pthread_attr_setaffinity_np(attributes, sizeof others, &others);
    return (size_t)CPU_COUNT(&others);
  }
#endif
  (void)attributes;
  long processors = sysconf(_SC_NPROCESSORS_ONLN);
  return processors > 1 ? (size_t)processors - 1 : 0;
}

/* They have every signal blocked, so the host's handlers never run on them. Gives how many. */
static size_t start_threads(pthread_t *threads, size_t most, mj_pool *pool) {
  pthread_attr_t attributes;
  if (!most || pthread_attr_init(&attributes) != 0)
    return 0;
  size_t processors = place_helpers(&attributes);
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  size_t started = 0;
  while (started < processors && started < most &&
         pthread_create(&threads[started], &attributes, helper_main, pool) == 0)
    started++;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return started;
}

mj_status mj_pool_run(mj_task_runner run, void *context, size_t workers, void *first_task) {
  mj_pool pool = {.run = run,
                  .context = context,
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .changed = PTHREAD_COND_INITIALIZER};
  MJ_TRY(MJ_PUSH(&pool.tasks, first_task));
  pthread_t threads[MJ_POOL_MOST_WORKERS];
  pthread_mutex_lock(&pool.lock);
  workers = workers < MJ_POOL_MOST_WORKERS ? workers : MJ_POOL_MOST_WORKERS;
  size_t started = start_threads(threads, workers ? workers - 1 : 0, &pool);
  work(&pool, 0);
  pthread_mutex_unlock(&pool.lock);
  for (size_t i = 0; i < started; i++)
    pthread_join(threads[i], NULL);

  pthread_cond_destroy(&pool.changed);
  pthread_mutex_destroy(&pool.lock);
  free(pool.tasks.items);
  return pool.status ? MJ_FAIL(pool.status, "%s", pool.message) : MJ_OK;
}

typedef struct {
  mj_item_runner run;
  size_t next, count, batch;
} batches;

/* It is done with `next` before it offers the rest to another thread, so that needs no lock. */
static mj_status run_batch(mj_pool *pool, void *context, size_t worker, void *task) {
  batches *b = task;
  size_t first = b->next, end = b->next += b->batch;
  if (end < b->count)
    MJ_TRY(mj_pool_add(pool, b));
  for (size_t i = first; i < end && i < b->count; i++)
    MJ_TRY(b->run(context, worker, i));
  return MJ_OK;
}

mj_status mj_pool_each(mj_item_runner run, void *context, size_t count, size_t batch) {
  return mj_pool_run(run_batch, context, count / batch + 1, &(batches){run, 0, count, batch});
}
