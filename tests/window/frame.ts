import type { App } from './harness/index.ts';

/** Works inside a chat frame: the preview's, unless another is named. */
export async function inFrame<T>(app: App, work: () => Promise<T>, within = '[data-testid=preview]'): Promise<T> {
  await app.browser.switchFrame(await app.find(`${within} iframe`));
  try {
    return await work();
  } finally {
    await app.browser.switchFrame(null);
  }
}
