import type { App } from './harness/index.ts';

/** Starts a batch, and waits until its results are the ones on show. */
export async function runBatch(app: App, start: () => Promise<unknown>) {
  const shown = () =>
    app.browser.execute(
      () => document.querySelector<HTMLElement>('[data-batch][data-busy=false]')?.dataset.batch ?? null,
    );
  const before = await shown();
  await start();
  await app.until(async () => ![before, null].includes(await shown()), 'the batch to end');
}
