import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { REPOSITORY, windowTest } from './harness/index.ts';

const id = (name: string) => `[data-testid=${name}]`;
const files = {
  'modes.xml':
    '<modes><mode name="m"><step name="s"><prompts><prompt name="p">Hi.</prompt></prompts></step></mode></modes>',
  'studio.toml': 'profile = "reference"\n[[replies]]\ntext = "Hello."\n',
};

windowTest('the window and modectl store their runs at the same time', { files }, async (app) => {
  const sent: string[] = [];
  let isChatting = true;
  async function runCommands(name: string) {
    for (let count = 0; isChatting; count++) {
      const prompt = `${name} ${count}.`;
      await promisify(execFile)(join(REPOSITORY, 'target/debug/modectl'), ['run', app.root, '--prompt', prompt], {
        env: { ...process.env, MODE_STUDIO_DATA_DIR: app.dataDir, MODE_STUDIO_KEYCHAIN: 'off' },
      });
      sent.push(prompt);
    }
  }
  async function chat() {
    for (const message of ['one', 'two', 'three', 'four']) {
      await app.type(id('message'), `window ${message}\n`);
      await app.waitForText(`${id('details')}[data-event=turn]`, new RegExp(`window ${message}.*Hello`, 's'));
      await app.find('[data-state=idle]');
    }
  }
  await app.showPane('timeline');
  await Promise.all([runCommands('left'), runCommands('right'), chat().finally(() => (isChatting = false))]);

  await app.restart();
  await app.showPane('runs');
  await app.find(id('run'));
  const listed = await app.browser.execute(() => {
    const row = document.querySelector<HTMLElement>('[data-testid=runs] [role=option]');
    return row?.parentElement && row.parentElement.offsetHeight / row.offsetHeight;
  });
  assert.equal(listed, sent.length + 1);
  await app.type(id('search-runs'), 'window four');
  await app.waitForText(id('runs'), '4 turns');
});
