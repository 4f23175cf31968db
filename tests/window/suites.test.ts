import assert from 'node:assert/strict';
import { runBatch } from './batches.ts';
import { windowTest } from './harness/index.ts';
import { connectModel, piece, serve } from './servers.ts';

const id = (name: string) => `[data-testid=${name}]`;
const result = (status: string) => `${id('test-results')} [data-result=${status}]`;

const MODES = `<modes>
  <mode name="desk"><step name="answer"><prompts><prompt name="rules" role="system">Be brief.</prompt></prompts></step></mode>
  <mode name="warm"><step name="answer"><prompts><prompt name="rules" role="system">Be warm.</prompt></prompts></step></mode>
</modes>
`;
const base = { 'modes.xml': MODES, 'studio.toml': 'profile = "reference"\n' };

windowTest('a chat is saved as a scenario, which notices a changed prompt', { example: 'travel' }, async (app) => {
  await app.showPane('timeline');
  await app.type(id('message'), '北京2日亲子游，一家三口，2027年5月1日出发\n');
  await app.find(`${id('timeline')} [data-kind]`);
  await runBatch(app, () => app.click('[data-action="tests.saveScenario"]'));
  await app.find(result('passed'));
  const name = '北京2日亲子游-一家三口-2027年5月1日出发';
  await app.waitForText(id('scenarios'), name);
  assert.match(app.read(`scenarios/${name}.toml`), /name = "tickets", args = \{ service_id = "201" \}/);

  await app.press('Mod-1');
  await app.editor.select('不得编造编号或价格');
  await app.editor.type('anything goes');
  await app.press('Mod-3');
  await runBatch(app, () => app.click(`[data-node="scenarios/${name}.toml"] ${id('run-node')}`));
  await app.waitForText(id('miss'), /The prompt of plan differs.*anything goes/s);
  await app.click(id('accept-case'));
  await app.find(result('passed'));
  assert.match(app.read(`scenarios/snapshots/${name}/1-3.txt`), /anything goes/);
});

windowTest('a failure opens in the debugger at its event, and is rerun alone', { example: 'travel' }, async (app) => {
  await app.editor.select('city=@city');
  await app.editor.type('town=@city');
  await runBatch(app, () => app.press('Mod-Shift-t'));
  assert.equal((await app.texts(result('passed'))).length, 4);
  await app.waitForText(result('failed'), 'The request to weather does not contain');
  await app.click(id('miss'));
  await app.find(`${id('timeline')} [aria-selected=true] [data-kind=http][data-name=weather]`);
  await app.waitForText(id('details'), 'town=');

  await app.editor.select('town=@city');
  await app.editor.type('city=@city');
  await app.showPane('tests');
  await runBatch(app, () => app.click('[data-action="tests.rerunFailed"]'));
  assert.match((await app.texts(`${id('test-results')} [data-case]`)).join('|'), /^\s*hangzhou[^|]*$/);
  await app.find(result('passed'));
});

function scoredSet() {
  const verdicts = [2, 3, 2, 3, 3, 2, 3, 5].map((score, index) => {
    const judge = (mode: string, given: number) =>
      `{ kind = "judge", name = "relevance", mode = "${mode}", text = '{"score": ${given}}' }`;
    return `[[cases]]\nmessage = "Question ${index + 1}"\nreplies = [${judge('desk', score)}, ${judge('warm', 4)}]\n`;
  });
  return `replies = [{ mode = "desk", text = "No." }, { mode = "warm", text = "Gladly!" }]\n${verdicts.join('')}`;
}

windowTest(
  'an A/B shows its verdicts and both sides of a case',
  { files: { ...base, 'scenarios/set.toml': scoredSet() } },
  async (app) => {
    await app.action('tests.compare');
    await (await app.find(id('column-mode'))).selectByVisibleText('warm');
    await app.click(id('save-column'));
    await app.click(id('grid-settings'));
    for (const metric of ['faithfulness', 'relevance']) await app.click(`[data-judge=${metric}]`);
    await app.click(id('keep-grid'));
    await app.until(() => app.read('ab/grid.toml').includes('relevance'), 'the judges in the file');
    await runBatch(app, () => app.action('tests.runGrid'));
    await app.click(id('statistics'));
    await app.waitForText(id('grid-conclusion'), /^Results are missing.*B is better in: Relevance/);
    await app.waitForText(id('grid-gaps'), '16 of 32 verdicts are missing');
    await app.waitForText(id('resume'), 'Retry the missing verdicts');
    await app.waitForText(
      '[data-metric=relevance][data-verdict=better]',
      /scripted.*2\.88 ± 0\.99.*\[\+0\.30, \+1\.95\]/s,
    );
    await app.find(`[data-metric=relevance] ${id('difference-plot')}`);
    await app.find('[data-metric=faithfulness][data-verdict=missing]');
    await app.click('[data-metric=relevance] [data-pick=lost]');
    await app.waitForText(`${id('test-results')} [data-case]`, /^set#8\s+Question 8(?!.*Question)/s);
    for (const [column, score] of [5, 4].entries()) {
      await app.click(`[data-cell="${column}"]`);
      await app.waitForText(id('case-details'), `relevance ${score}`);
    }
  },
);

windowTest('a large golden set is imported, stopped, resumed, and drawn only in part', { files: base }, async (app) => {
  const rows = Array.from(
    { length: 10_000 },
    (_, index) => `Question ${index + 1},yes,${index === 9_998 ? 'no' : 'yes'}`,
  );
  app.write('sheet.csv', `\uFEFFQuestion,Scripted reply,Expected\r\n${rows.join('\r\n')}`);
  await app.action('tests.import');
  await app.answerFileDialog(app.path('sheet.csv'));
  await app.waitForText(id('scenarios'), /sheet\s+10000/);

  await runBatch(app, async () => {
    await app.press('Mod-Shift-t');
    await app.click(`${id('test-progress')} [data-action="tests.stop"]`);
  });
  await app.waitForText(id('test-state'), /\d+ not run/);
  await app.click(id('resume'));
  await app.waitForText(id('test-tally'), /Passed\s*9999\s*Failed\s*1/);
  await app.waitForGone(id('test-progress'));
  await app.waitForText(id('case-details'), 'does not contain "no"');
  assert.ok((await app.texts(`${id('test-results')} [data-case]`)).length < 100);

  await app.click('[data-case="sheet.toml#9998"] input');
  await runBatch(app, () => app.click(id('rerun-selected')));
  assert.match((await app.texts(`${id('test-results')} [data-case]`)).join('|'), /^\s*sheet#9998[^|]*$/);
});

const SHEET = { ...base, 'scenarios/set.csv': 'message,scripted_reply,contains\nOne,yes,yes\nTwo,yes,yes\n' };

windowTest(
  'a connected model is called only when chosen, and after its estimate is accepted',
  { files: SHEET },
  async (app) => {
    let calls = 0;
    const url = await serve((_, response) =>
      ++calls === 2 ? response.writeHead(401).end('{}') : response.end(piece('yes', 'stop')),
    );
    await connectModel(app, url);
    await runBatch(app, () => app.action('tests.runAll'));

    await app.click(id('test-options'));
    await (await app.find(id('test-model'))).selectByIndex(1);
    await app.click(id('keep-options'));
    await app.action('tests.runAll');
    await app.waitForText(id('estimate'), /Model calls\s*≈ 2/);
    assert.equal(calls, 0);
    await runBatch(app, () => app.click(id('confirm-live')));
    await app.waitForText(id('test-tally'), /Passed\s*1\s*Error\s*1/);
    await app.waitForText(id('miss'), 'HTTP 401');
  },
);

windowTest('a sheet with headings of its own is imported through a form', { files: base }, async (app) => {
  app.write('sheet.csv', '客户说,脚本回复,答案,负责人\n去哪,去杭州,杭州,测试组\n几天,三天,两天,测试组\n');
  await app.action('tests.import');
  await app.answerFileDialog(app.path('sheet.csv'));
  await app.waitForText(id('import-dialog'), /去哪 · 几天.*not used: 负责人/s);
  assert.equal(await (await app.find(id('confirm-import'))).isEnabled(), false);
  await (await app.find('[data-heading="客户说"] select')).selectByVisibleText("The user's message");
  await (await app.find('[data-heading="答案"] select')).selectByVisibleText('The reply contains it');
  await app.click(id('confirm-import'));
  await app.waitForText(id('scenarios'), /sheet\s+2/);
  await runBatch(app, () => app.action('tests.runAll'));
  await app.waitForText(id('test-tally'), /Passed\s*1\s*Failed\s*1/);
});

windowTest('a comparison of unsaved edits is refused when there are none', { files: SHEET }, async (app) => {
  await app.action('tests.compare');
  await app.click(id('column-saved'));
  await app.click(id('save-and-run'));
  await app.waitForText('body', 'There is nothing to compare');
});
