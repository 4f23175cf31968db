// Loopback servers that play a provider or an endpoint.
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { App } from './harness/index.ts';

/** Gives its URL. */
export async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** One event of an OpenAI-compatible stream. */
export const piece = (content: string, end?: 'stop') =>
  `data: ${JSON.stringify({ choices: [{ delta: { content }, finish_reason: end }] })}\n\n`;

/** Adds the server as a model named `loop`, and chooses it. */
export async function connectModel(app: App, url: string, { price = '' } = {}) {
  await app.action('settings.connect');
  await (await app.find('[data-testid=connection-preset]')).selectByVisibleText('OpenAI-compatible');
  await app.type('[data-testid=connection-url]', url);
  await app.type('[data-testid=connection-model]', 'loop');
  if (price) {
    await app.clickText('Prices, limits and extra fields');
    for (const kind of ['input', 'output']) await app.type(`[data-testid=price-${kind}]`, price);
  }
  await app.click('[data-testid=settings-save]');
  await app.waitForText('[data-testid=model-picker]', 'loop');
}
