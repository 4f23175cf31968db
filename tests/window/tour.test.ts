import { inFrame } from './frame.ts';
import { windowTest } from './harness/index.ts';

const ERROR = '[data-testid=problems] [data-severity=error]';

windowTest(
  'from a mistake to a finished turn, and to the same run after a restart',
  { example: 'travel' },
  async (app) => {
    await app.showPane('problems');
    await app.editor.placeAfter('sqlRef="cities');
    await app.editor.type('s');
    await app.waitForText(ERROR, 'citiess');
    await app.press('Backspace', 'Escape');
    await app.waitForGone(ERROR);
    await app.editor.placeAfter('可以直接报价的行程。');
    await app.editor.type('语气要亲切。');
    await app.press('Mod-s');
    await app.until(() => app.read('modes.xml').includes('语气要亲切。'), 'the file to be saved');

    await app.showPane('preview');
    await app.action('debug.start');
    await inFrame(app, () => app.click('.example-card'));
    const state = await app.find('[data-testid=run-state][data-state=paused]');
    while ((await app.texts('[data-kind=tool][data-current]')).length === 0) {
      const before = await state.getAttribute('data-revision');
      await app.press('F11');
      await app.until(async () => (await state.getAttribute('data-revision')) !== before, 'the next event');
      await app.find('[data-testid=run-state][data-state=paused]');
    }
    await app.waitForText('.cm-current-line', '<api name="weather"');
    await app.waitForText('[data-section=arguments]', '杭州');

    await app.press('F5');
    await app.showPane('preview');
    await inFrame(app, () => app.waitForText('.ui-complete .complete-banner', '20 人，2027-04-10 出发'));

    await app.showPane('tags');
    await app.type('[data-testid=selector]', 'day\n');
    await app.waitForText('[data-testid=match-count]', '3 matches');
    await app.waitForText('[data-testid=tag-tree]', '2027-04-10');

    await app.restart();
    await app.showPane('runs');
    await app.click('[data-testid=run]', '杭州3日研学');
    await app.waitForText('[data-testid=prompt-view]', '语气要亲切。');
  },
);
