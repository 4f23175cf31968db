// A screenshot of the real window, on a copy of a workspace:
//   npm run shot -- FOLDER|FILE|- OUT.png [--dark] [--zh] [--size 1920x1080] [--click CSS] [--action ID] [--wait CSS]
// Steps may be repeated, and run in order. `-` starts with nothing open.
import { readFileSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { App, type Options } from './harness/app.ts';

const step = { type: 'string', multiple: true } as const;
const { values, positionals, tokens } = parseArgs({
  allowPositionals: true,
  tokens: true,
  options: {
    dark: { type: 'boolean' },
    zh: { type: 'boolean' },
    size: { type: 'string' },
    click: step,
    action: step,
    wait: step,
  },
});
const [source = '-', output = 'screenshot.png'] = positionals;
const [width = 1280, height = 800] = values.size?.split('x').map(Number) ?? [];

function workspace(): Options {
  if (source === '-') return { open: null };
  if (statSync(source).isDirectory()) return { example: resolve(source) };
  return { files: { [basename(source)]: readFileSync(source) }, open: basename(source) };
}

const app = new App({
  ...workspace(),
  size: [width, height],
  lang: values.zh ? 'zh' : 'en',
  theme: values.dark ? 'dark' : undefined,
});
try {
  await app.start();
  for (const token of tokens) {
    if (token.kind !== 'option' || !token.value) continue;
    if (token.name === 'click') await app.click(token.value);
    if (token.name === 'action') await app.action(token.value);
    if (token.name === 'wait') await app.find(token.value);
  }
} finally {
  // Lets lazy panes and analysis arrive.
  await sleep(1500);
  await app.screenshot(resolve(output)).finally(() => app.dispose());
  process.stderr.write(app.output);
}
