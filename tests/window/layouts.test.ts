// Each layout on an office laptop's screen.
import assert from 'node:assert/strict';
import { inFrame } from './frame.ts';
import { type App, type Options, windowTest } from './harness/index.ts';

const id = (name: string) => `[data-testid=${name}]`;
const size: Options['size'] = [1366, 768];
const CARD = '杭州3日研学，20人，2027年4月10日出发';

async function boxOf(app: App, css: string) {
  return app.browser.execute((element) => element.getBoundingClientRect().toJSON() as DOMRect, await app.find(css));
}

/** Between the toolbar and the status bar, less one row of tabs. */
async function assertFullHeight(app: App, css: string) {
  const { height } = await boxOf(app, css);
  assert.ok(height >= 660, `${css} is ${height} pixels high`);
}

async function dragTo(app: App, split: string, x: number) {
  const origin = await app.find(`[data-split="${split}"]`);
  await app.browser.action('pointer').move({ origin }).down().move({ x, y: 400 }).up().perform();
}

const rules = Array.from({ length: 200 }, (_, index) => `Rule ${index + 1}.`).join('\n');
const LONG = `<modes><mode name="m"><step name="s"><prompts>\n<prompt name="rules">\n${rules}\n</prompt>\n</prompts></step></mode></modes>`;

const linesInView = (app: App) =>
  app.browser.execute(() => {
    const editor = document.querySelector('.editor-host:not([inert])');
    const box = editor?.getBoundingClientRect() ?? new DOMRect();
    const isWhole = ({ top, bottom }: DOMRect) => top >= box.top && bottom <= box.bottom;
    const lines = [...(editor?.querySelectorAll('.cm-line') ?? [])];
    return lines.filter((line) => isWhole(line.getBoundingClientRect())).map((line) => line.textContent);
  });

windowTest('Write has 30 lines of source beside the live prompt', { files: { 'a.xml': LONG }, size }, async (app) => {
  await app.editor.placeAfter('Rule 120.');
  await app.editor.type(' Smile.');
  await app.waitForText(id('prompt-view'), 'Rule 120. Smile.');
  const lines = await linesInView(app);
  assert.ok(lines.length >= 30, `${lines.length} lines`);
  await assertFullHeight(app, '[data-pane=prompt]');
  await app.find(id('outline'));
  assert.deepEqual(await app.texts(`${id('stepping')}, [data-dock=bottom]`), []);

  await app.press('Mod-3');
  await app.waitForGone('.cm-content');
  await app.press('Mod-1', '!');
  await app.editor.waitForText('Smile.!');
  assert.deepEqual((await linesInView(app))[0], lines[0], 'the editor is where it was left');
});

windowTest('Debug shows the chat, the timeline and the request together', { example: 'travel', size }, async (app) => {
  await app.press('Mod-2');
  await app.find('[data-pane=timeline] > *');
  assert.deepEqual(await app.texts(id('stepping')), []);
  await inFrame(app, async () => {
    await app.click('.example-card');
    await app.find('.ui-complete .complete-banner');
  });
  await app.find(id('stepping'));
  await app.waitForText(`${id('details')}[data-event=turn]`, '<day>');
  await app.waitForText('[data-section=checks]', /Checks: (\d+) of \1 pass/);
  await app.waitForText(id('prompt-view'), CARD);
  await assertFullHeight(app, '[data-pane=chat]');
  const [chat, timeline, source, result, request] = [
    await boxOf(app, `${id('preview')} iframe`),
    await boxOf(app, id('timeline')),
    await boxOf(app, '.editor-host:not([inert])'),
    await boxOf(app, id('details')),
    await boxOf(app, id('prompt-view')),
  ];
  assert.ok(chat.right <= timeline.left && timeline.bottom <= source.top && timeline.right <= request.left);
  for (const { width, height } of [chat, timeline, source, result, request]) assert.ok(width >= 320 && height >= 220);

  await app.find('[data-section=differences] [aria-expanded=false]');
  await app.click(id('differences'));
  await app.waitForText('[data-section=differences]', 'export');

  await inFrame(app, () => app.clickText('PDF'));
  await app.find(id('intercepted'));
  assert.equal((await boxOf(app, `${id('preview')} iframe`)).height, chat.height, 'a notice takes no room');
});

windowTest(
  'Evaluate has the whole height, and leaves the others whole',
  { example: 'knowledge-qa', size },
  async (app) => {
    await app.press('Mod-3');
    await app.click(`${id('toolbar')} [data-action="tests.runAll"]`);
    await app.find('[data-batch][data-busy=false]');
    await assertFullHeight(app, '[data-pane=tests]');
    await app.click(`${id('scenarios')} [data-node^="ab/"] ${id('run-node')}`);
    await app.find('[data-column=B] [data-testid=passed]');
    await assertFullHeight(app, '[data-pane=tests]');
    await app.find(id('scenarios'));

    await app.press('Mod-1');
    for (const css of [id('files'), '.cm-content', id('prompt-view')]) await app.find(css);
  },
);

windowTest('the docks come back as soon as a comparison is not in front', { example: 'travel', size }, async (app) => {
  await app.press('Mod-2');
  await app.type(id('message'), `${CARD}\n`);
  await app.find('[data-section=differences]');
  await app.action('runs.compareProfiles');
  assert.equal((await boxOf(app, '[data-page=compare]')).width, 1366);
  await app.click('[data-file-tab="modes.xml"] [role=tab]');
  for (const css of [id('message'), id('timeline'), id('details')]) await app.find(css);
});

windowTest('Data shows what answers each need, beside its source', { example: 'travel', size }, async (app) => {
  await app.press('Mod-4');
  await app.waitForText(id('needs-summary'), 'Nothing is missing');
  await assertFullHeight(app, '[data-pane=needs]');
  await app.click('[data-need=table][data-supply=sampleData]');
  await app.waitForText(id('need-rows'), '杭州');
  await app.click('[data-need=endpoint][data-name=weather]');
  await app.waitForText(id('fixed-response'), '小雨转阴');
  await app.clickText('Source', id('need-uses'));
  await app.waitForText('[data-layout=write] .cm-activeLine', '<api name="weather"');
});

windowTest('each layout remembers its own sizes and tabs', { example: 'travel', size }, async (app) => {
  await dragTo(app, 'side', 280);
  await app.showPane('map');
  await app.press('Mod-2');
  await dragTo(app, 'debug.side', 420);
  await app.showPane('tags');
  await app.until(() => app.storeHolds('layout.debug.right.pane'), 'the last preference');

  await app.restart();
  await app.find('[data-layout=debug] [data-pane=tags]');
  assert.equal((await boxOf(app, '[data-dock=side]')).width, 420);
  await app.press('Mod-1');
  await app.find('[data-layout=write] [data-pane=map]');
  assert.equal((await boxOf(app, '[data-dock=side]')).width, 280);
});
