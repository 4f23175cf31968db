import assert from 'node:assert/strict';
import axe from 'axe-core';
import { type App, windowTest } from './harness/index.ts';

const id = (name: string) => `[data-testid=${name}]`;

/** What breaks WCAG 2.1 AA in the window as it stands. The chat frame holds the author's HTML, and is left out. */
function violations(app: App) {
  return app.browser.execute(async () => {
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run(
      document.querySelector('dialog[open]') ?? document.body,
      {
        runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'],
        resultTypes: ['violations'],
        iframes: false,
        preload: false,
      },
    );
    return violations.flatMap(({ nodes }) => nodes.map(({ html, failureSummary }) => `${html} ${failureSummary}`));
  });
}

for (const [theme, lang] of [
  ['light', 'zh'],
  ['dark', 'en'],
] as const) {
  windowTest(`the ${theme} screens have contrast, names and roles`, { example: 'travel', theme, lang }, async (app) => {
    await app.browser.executeScript(axe.source, []);
    const found: string[] = [];
    const check = async (...awaited: string[]) => {
      for (const css of awaited) await app.find(css);
      found.push(...(await violations(app)));
    };

    await app.showPane('map');
    await app.showPane('problems');
    await check(`${id('problems')} [data-rule]`, `${id('map')} [data-name]`);

    await app.editor.placeAfter('<api name="wea');
    await app.press('F2');
    await app.type(`${id('changes')} input`, 'sky');
    await check(`${id('changes')} ins`);
    await app.press('Escape');

    await app.showPane('timeline');
    await app.type(id('message'), '杭州3日研学，20人，2027年4月10日出发\n');
    await app.find('[data-section=differences]');
    await app.showPane('runs');
    await app.click(`${id('timeline')} [data-kind=sql]`);
    await check(id('run'), id('prompt-view'), `${id('details')}[data-event=sql]`);

    await app.showPane('tags');
    await check(id('tag-tree'));

    await app.action('tests.runAll');
    await check(id('scenarios'), '[data-batch][data-busy=false]');
    await app.click(id('add-column'));
    await app.type(id('column-temperature'), '0');
    await check(id('column-form'));
    await app.click(id('save-and-run'));
    await app.find(`[data-column=B] ${id('passed')}`);
    await app.click(id('statistics'));
    await check(id('metrics'), id('reply'));

    await app.showPane('needs');
    await app.click('[data-need=table]');
    await check(id('need-rows'));

    await app.action('help.tour');
    await check(id('tour'), id('caveats'));
    await app.action('help.shortcuts');
    await check(id('shortcuts'));
    await app.press('Escape');

    await app.press('F1');
    await check(id('quick-pick'));
    await app.pick('settings.connect');
    await check(id('connection-url'));
    await app.press('Escape');

    await app.action('settings.database');
    await app.type(id('database-url'), 'jdbc:mysql://db.example.com/shop?useSSL=false');
    await check(id('database-exposed'));
    await app.press('Escape');

    await app.action('preview.present');
    await check(id('present-message'));
    await app.press('Escape');

    await app.action('workspace.close');
    await check('h1');
    assert.deepEqual(found, []);
  });
}
