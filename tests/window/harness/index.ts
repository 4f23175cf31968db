import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { App, type Options, REPOSITORY } from './app.ts';

export { App, type Options, REPOSITORY };

/** A test with a window of its own. A failure leaves a screenshot in target/window-failures. */
export function windowTest(name: string, options: Options, body: (app: App) => Promise<void>) {
  test(name, { timeout: 300_000 }, async (context) => {
    const app = new App(options);
    context.after(() => app.dispose());
    try {
      await app.start();
      await body(app);
      assert.doesNotMatch(app.output, /panicked at/);
    } catch (error) {
      const file = join(REPOSITORY, 'target/window-failures', `${name.replace(/\W+/g, '-')}.png`);
      await app.screenshot(file).catch(() => context.diagnostic('the window was gone'));
      context.diagnostic(`${file}\n${app.output.slice(-2000)}`);
      throw error;
    }
  });
}
