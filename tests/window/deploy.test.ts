import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY, windowTest } from './harness/index.ts';

const BY_THE_MANUAL = readFileSync(join(REPOSITORY, 'tests/deploying/repairs.xml'), 'utf8');

const breaking = (rule: string) => `[data-consequence=breaks-chat] [data-rule=${rule}]`;

windowTest(
  'the offered remedies bring a file to safe, and the form takes one back',
  { files: { 'repairs.xml': `\ufeff${BY_THE_MANUAL}`, 'studio.toml': 'profile = "reference"\n' } },
  async (app) => {
    await app.action('deploy.check');
    await app.waitForText('[data-testid=verdict]', 'Not safe to deploy');
    assert.match(await app.text('[data-testid=deploy]'), /provider key/);

    const modectl = join(REPOSITORY, 'target/debug/modectl');
    const { stdout } = spawnSync(modectl, ['check', '--deploy', '--lang=en', app.root], { encoding: 'utf8' });
    const headings = [...stdout.matchAll(/^== (.*) ==$/gm)].map(([, heading]) => heading);
    assert.deepEqual(await app.texts('[data-consequence] > header'), headings);
    assert.ok(stdout.endsWith(`${await app.text('[data-testid=verdict]')}\n`), stdout);

    for (const [rule, button] of [
      ['file-encoding', 'remedy'],
      ['stream-mismatch', 'remedy'],
      ['inner-call-reply', 'declare-request'],
      ['step-not-reached', 'declare-request'],
      ['body-placeholder', 'remedy-all'],
      ['complete-may-not-fire', 'remedy-all'],
    ] as const) {
      await app.click(`${breaking(rule)} [data-testid=${button}]`);
      await app.waitForGone(breaking(rule));
    }
    await app.waitForText('[data-testid=verdict][data-safe=true]', 'step=schedule');
    assert.doesNotMatch(await app.editor.text(), /<complete test/);

    await app.click('[data-testid=page-steps] input:checked');
    await app.find(breaking('step-not-reached'));
  },
);
