import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY, windowTest } from './harness/index.ts';

const id = (name: string) => `[data-testid=${name}]`;
const CHAT = join(REPOSITORY, 'tests/production/chat-03');
const files = { 'modes.xml': readFileSync(join(CHAT, 'modes.xml'), 'utf8').replace('Use <room>', 'Prefer <room>') };

windowTest("production's rows point at a changed word, and verify once it is mended", { files }, async (app) => {
  await app.action('runs.verify');
  await app.answerFileDialog(join(CHAT, 'AI_CHAT_MSG.csv'));
  await app.waitForText(id('verdict'), '1 place differs from production');
  await app.waitForText(id('mismatch'), /<prompt name="p1">[^]*Use <room>[^]*Prefer <room>/);
  await app.waitForText(id('learnt'), /@who\s+Annie/);
  if (process.env.SHOT) await app.screenshot(process.env.SHOT);

  await app.click(id('mismatch-place'), 'modes.xml:9');
  await app.waitForGone(id('verdict'));
  await app.press(...Array.from('Prefer', () => 'Delete'));
  await app.browser.keys('Use');
  await app.editor.waitForText('[Use <room>');
  await app.clickText('Verification');
  await app.waitForText(id('verdict'), /studio predicted all 5 requests/);
  assert.deepEqual(await app.texts(id('mismatch')), []);

  await app.click(id('import-rows'));
  await app.showPane('timeline');
  await app.waitForText(id('timeline'), /price/);

  await app.showPane('files');
  await app.clickText('modes.xml', '[data-pane=files]');
  await app.editor.select('Use <room>');
  await app.editor.type('Pick');
  await app.action('runs.playAgain');
  await app.waitForText(id('comparison'), /^Original\s+Today's wording[^]*Use <room>[^]*Pick/);
});
