import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { runBatch } from './batches.ts';
import { type App, windowTest } from './harness/index.ts';
import { connectModel, piece, serve } from './servers.ts';

const id = (name: string) => `[data-testid=${name}]`;
const SAVE = '[data-pane=timeline] [data-action="tests.saveScenario"]';
const modes = (prompt: string) =>
  `<modes><mode name="desk"><step name="answer"><prompts><prompt name="rules" role="system">${prompt}</prompt></prompts></step></mode></modes>\n`;
const SETTINGS = 'profile = "reference"\nreplies = [{ text = "ok" }]\n';
const scenarios = (app: App) => readdirSync(app.path('scenarios')).filter((name) => name.endsWith('.toml'));

async function send(app: App, message: string) {
  await app.type(id('message'), `${message}\n`);
  await app.waitForText(id('timeline'), message);
  await app.find('[data-state=idle]');
}

windowTest(
  'a double click on Save as a test writes one file',
  { files: { 'modes.xml': modes('Be brief.'), 'studio.toml': SETTINGS } },
  async (app) => {
    await app.showPane('timeline');
    await send(app, 'Hi');
    await runBatch(app, async () => (await app.find(SAVE)).doubleClick());
    await app.find('[data-result=passed]');
    assert.deepEqual(scenarios(app), ['hi.toml']);
  },
);

windowTest(
  'saving names the turns that it leaves out, and asks about a warning',
  { files: { 'modes.xml': modes('Greet @who kindly.'), 'studio.toml': 'profile = "emp-script-ai"\n' } },
  async (app) => {
    let calls = 0;
    const url = await serve((_, response) =>
      ++calls === 2 ? response.writeHead(401).end('{}') : response.end(piece('yes', 'stop')),
    );
    await connectModel(app, url);
    await app.showPane('timeline');
    for (const message of ['First', 'Second', 'Third']) await send(app, message);
    await app.click(SAVE);
    await app.waitForText(
      id('left-out'),
      /Only 1 of 3 turns.*"Second": A live call failed.*"Third": It builds on turn 2/s,
    );
    await app.waitForText('[data-flaw="finding:eaten-placeholder"]', '@who has no value');
    await (await app.find('[data-flaw] select')).selectByVisibleText('Fail until it is mended');
    await runBatch(app, () => app.click(id('save-scenario')));
    await app.waitForText(id('miss'), 'eaten-placeholder');

    await app.press('Mod-1');
    await app.editor.select('@who');
    await app.editor.type('guests');
    await app.press('Mod-3');
    await runBatch(app, () => app.click('[data-action="tests.rerunFailed"]'));
    await app.find('[data-result=passed]');
  },
);

const CHANGED = '[[cases]]\nmessage = "Hi"\nexpect.steps = ["old"] # ours\n';

windowTest(
  'changes are accepted one or many at a time, and the grid keeps every case',
  {
    files: {
      'modes.xml': modes('Be brief.'),
      'studio.toml': SETTINGS,
      'scenarios/set.toml': `${CHANGED.repeat(3)}[[cases]]\nmessage = "Hi"\nexpect.reply.contains = "mine"\n`,
    },
  },
  async (app) => {
    await runBatch(app, () => app.action('tests.runAll'));
    await app.click(id('accept-case'));
    await app.waitForText(id('test-tally'), /All\s*4\s*Passed\s*1\s*Failed\s*3/);
    await app.waitForText(id('accept-changes'), 'Accept 2');
    await app.click(id('accept-changes'));
    await app.click('[data-choice=accept]');
    await app.waitForText(id('test-tally'), /All\s*4\s*Passed\s*3\s*Failed\s*1/);
    await app.waitForText(id('case-details'), 'does not contain "mine"');
    await app.waitForGone(`${id('accept-case')}, ${id('accept-changes')}`);
    assert.ok(app.read('scenarios/set.toml').startsWith(CHANGED.replace('old', 'answer').repeat(3)));
  },
);

windowTest(
  'after a restart, Rerun failed calls the model of that run',
  {
    files: {
      'modes.xml': modes('Be brief.'),
      'studio.toml': SETTINGS,
      'scenarios/a.toml': 'message = "Hi"\nexpect.reply.equals = "ok"\n',
    },
  },
  async (app) => {
    let calls = 0;
    await connectModel(app, await serve((_, response) => response.end(piece(`call ${++calls}`, 'stop'))));
    await app.showPane('tests');
    await app.click(id('test-options'));
    await (await app.find(id('test-model'))).selectByIndex(1);
    await app.click(id('keep-options'));
    await app.action('tests.runAll');
    await runBatch(app, () => app.click(id('confirm-live')));
    await app.waitForText(id('miss'), 'call 1');
    await app.waitForGone(id('accept-case'));

    // The same request would get the answer that has been paid for.
    app.write('modes.xml', modes('Be kind.'));
    await app.restart();
    await app.showPane('tests');
    await app.click('[data-action="tests.rerunFailed"]');
    await runBatch(app, () => app.click(id('confirm-live')));
    await app.waitForText(id('miss'), 'call 2');
  },
);
