/**
 * For work that only needs to be right about the newest state: runs never overlap, and any number of requests
 * made during one lead to a single further run. The promise settles when that is done too.
 */
export function latest(work: () => Promise<unknown>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let wanted = false;

  async function drain() {
    try {
      while (wanted) {
        wanted = false;
        await work();
      }
    } finally {
      running = undefined;
    }
  }

  return () => {
    wanted = true;
    return (running ??= drain());
  };
}
