// What each kind of user does first, with no pointer and no scripted focus.
import assert from 'node:assert/strict';
import { inFrame } from './frame.ts';
import { type App, windowTest } from './harness/index.ts';

const id = (name: string) => `[data-testid=${name}]`;
const MOST_STOPS = 60;

const hasFocus = (app: App, css: string) =>
  app.browser.execute((css) => document.activeElement?.matches(css) ?? false, css);

const waitForFocus = (app: App, css: string) => app.until(() => hasFocus(app, css), `the focus on ${css}`);

/** The focused element, unless it shows a ring or a caret. */
const unmarkedFocus = (app: App) =>
  app.browser.execute(() => {
    const focused = document.activeElement;
    if (!focused || focused.matches('.cm-content, iframe')) return null;
    const isMarked = [focused, ...focused.querySelectorAll('[aria-selected=true]')]
      .map((element) => getComputedStyle(element))
      .some(({ outlineStyle, boxShadow }) => outlineStyle !== 'none' || boxShadow !== 'none');
    return isMarked ? null : focused.outerHTML.slice(0, 200);
  });

/** Every stop on the way has to show that it has the focus. */
async function tabTo(app: App, css: string, key = 'Tab') {
  await app.find(css);
  for (let stops = 0; !(await hasFocus(app, css)); stops++) {
    assert.ok(stops < MOST_STOPS, `${key} does not reach ${css}`);
    await app.press(key);
    assert.equal(await unmarkedFocus(app), null);
  }
}

/** Into whatever has the focus. */
const write = (app: App, text: string) => app.press(...text);

async function command(app: App, words: string) {
  await app.press('F1');
  await write(app, words);
  await app.press('Enter');
}

const MISTAKEN = `<modes><mode name="shop"><step name="sell"><prompts>
<prompt name="stock" sqlRef="good"/>
<prompt name="rules" role="system">
You sell tea
</prompt></prompts></step>
<sqls><sql name="goods">SELECT 'oolong' AS name</sql></sqls>
</mode></modes>`;

windowTest(
  'an author fixes a problem and watches the prompt, by keyboard',
  { files: { 'a.xml': MISTAKEN, 'b.txt': 'notes' } },
  async (app) => {
    await app.press('Mod-Shift-m');
    await app.find('[data-severity=error]');
    await tabTo(app, id('problems'));
    await app.press('ArrowDown', 'Enter');
    await waitForFocus(app, '.cm-content');
    await app.press('Mod-.');
    await app.waitForText('dialog[open]', 'goods');
    await app.press('Enter');
    await app.waitForGone('[data-severity=error]');

    await command(app, 'show.preview');
    await waitForFocus(app, '[data-tab=preview]');
    await app.press('Home', 'Mod-1');
    await waitForFocus(app, '.cm-content');
    await app.press('Mod-End', 'ArrowUp', 'ArrowUp', 'ArrowUp', 'End', 's');
    await app.waitForText(id('prompt-view'), 'You sell teas');

    await app.press('Escape');
    await tabTo(app, '[data-split=right]');
    const width = () => app.browser.$('[data-dock=right]').getSize('width');
    const before = await width();
    await app.press('ArrowLeft');
    assert.ok((await width()) > before);
    await app.press('Enter');
    assert.equal(await width(), before);

    await command(app, 'settings.open');
    await app.find(id('settings'));
    await app.press('Escape');
    await waitForFocus(app, '[data-split=right]');

    await app.press('Mod-p', 'b', 'Enter');
    await waitForFocus(app, '[data-editor="b.txt"] .cm-content');
    await app.press('Escape');
    await tabTo(app, '[data-file-tab="b.txt"] [role=tab]', 'Shift-Tab');
    await app.press('ArrowLeft');
    await waitForFocus(app, '[data-file-tab="a.xml"] [aria-selected=true]');
  },
);

windowTest(
  'a tester answers, steps, changes a reply, keeps a test and exports the run, by keyboard',
  { files: { 'a.xml': MISTAKEN.replace('"good"', '"goods"') }, open: 'a.xml' },
  async (app) => {
    await app.press('Mod-F5');
    await waitForFocus(app, id('message'));
    await app.press('h', 'i', 'Enter');
    await tabTo(app, 'dialog [data-profile=reference]');
    await app.press('Enter');
    await app.find('[data-state=paused]');
    await app.press('F11');
    await app.find('[data-kind=prompt][data-current]');
    await app.press('F5');

    await tabTo(app, `[data-question=model] ${id('supply')}`, 'Shift-Tab');
    await app.press('Enter');
    await waitForFocus(app, id('answer-text'));
    await write(app, 'tea');
    await tabTo(app, `dialog ${id('once')}`);
    await app.press('Enter');
    await app.find('[data-state=idle]');
    await waitForFocus(app, id('message'));

    await tabTo(app, id('timeline'));
    await app.press('End');
    await app.find(`${id('details')}[data-event=model]`);
    await app.press('Shift-Enter');
    await app.waitForText('[role=menu]', 'Run again from here');
    await app.press('Escape');
    await waitForFocus(app, id('timeline'));
    await app.press('Ctrl-F6', 'Ctrl-F6');
    await tabTo(app, id('edit-answer'));
    await app.press('Enter');
    await waitForFocus(app, id('answer-text'));
    await app.press('Mod-a');
    await write(app, 'cake');
    await tabTo(app, `dialog ${id('apply')}`);
    await app.press('Enter');
    await app.waitForText(`${id('details')}[data-event=turn]`, 'cake');
    await app.find('[data-state=idle]');

    await command(app, 'tests.saveScenario');
    await app.find('[data-result=passed]');
    assert.match(app.read('scenarios/hi.toml'), /cake/);
    await command(app, 'runs.export');
    await waitForFocus(app, 'dialog .primary');
    await app.press('Enter');
    await app.answerFileDialog(app.path('fault.json'));
    await app.until(() => app.read('fault.json').includes('cake'), 'the run file');
  },
);

windowTest('a presenter plays a card and leaves, by keyboard', { example: 'travel' }, async (app) => {
  const inPresentation = (work: () => Promise<unknown>) => inFrame(app, work, id('presentation'));
  await waitForFocus(app, '.cm-content');
  await app.press('Mod-Shift-Enter');
  await inPresentation(() => app.find('.example-card'));
  await tabTo(app, `${id('presentation')} iframe`);
  await inPresentation(async () => {
    await tabTo(app, '.example-card');
    assert.equal(await unmarkedFocus(app), null);
    await app.press('Enter');
    await app.find('.ui-complete .complete-banner');
  });
  await app.press('Escape');
  await app.waitForGone(id('presentation'));
  await waitForFocus(app, '.cm-content');
});
