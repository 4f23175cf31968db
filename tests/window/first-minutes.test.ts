// The start page, the help, and a file that comes without its server.
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { windowTest } from './harness/index.ts';

const id = (name: string) => `[data-testid=${name}]`;

windowTest('a new workspace from the start page answers its first message', { open: null }, async (app) => {
  mkdirSync(app.path('fresh'));
  await app.click(`${id('welcome')} [data-action="workspace.new"]`);
  await app.answerFileDialog(app.path('fresh'));
  await app.waitForText(id('files'), 'studio.toml');
  await app.type(id('message'), 'Hello\n');
  await app.click('[data-profile=emp-script-ai]');
  await app.find('[data-kind=model] [data-by=standIn]');
});

for (const [lang, lastStop, runTitle] of [
  ['en', 'Present', 'Step over'],
  ['zh', '演示', '步过'],
] as const) {
  windowTest(`Help leads to the shortcuts and round the window (${lang})`, { open: null, lang }, async (app) => {
    await app.click(id('help'));
    await app.press('ArrowDown', 'Enter');
    await app.waitForText('[data-shortcut="debug.over"]', new RegExp(`${runTitle}\\s+F10`));
    await app.press('Escape');

    await app.click(id('help'));
    await app.press('Enter');
    for (const layout of ['write', 'debug', 'debug', 'evaluate', 'data']) {
      await app.find(`[data-layout=${layout}]`);
      await app.click(id('tour-next'));
    }
    await app.waitForText(`${id('tour')} h2`, lastStop);
    await app.find(`${id('preview')} iframe`);
    await app.click(id('tour-next'));
    await app.waitForGone(id('tour'));
  });
}

const TEAM = `<modes><mode name="shop">
  <step name="sell" action="file"><prompts>
    <prompt name="stock" sqlRef="stock"/>
    <prompt name="farms" sqlRef="farms"/>
    <prompt name="news" api="news"/>
  </prompts></step>
  <apis><api name="news" url="@EWA.HOST_BASE/news.jsp"/></apis>
  <sqls>
    <sql name="stock">SELECT NAME FROM dbo.TEA WITH (NOLOCK) WHERE GRADE = @grade</sql>
    <sql name="farms">SELECT PLACE FROM dbo.FARM</sql>
  </sqls>
  <actions><action name="file" class="x.File"/></actions>
</mode></modes>`;

windowTest(
  'a lone file lists what it needs, and its first turn asks only for the reply',
  { files: { 'shop.xml': TEAM }, open: 'shop.xml', size: [1366, 768] },
  async (app) => {
    await app.waitForText(id('needs-card'), /Model.*Tables.*TEA, FARM.*Endpoints.*news.*@grade.*Actions.*file/s);
    await app.waitForText(`${id('prompt-view')} [data-origin=hole]`, 'the result of stock');
    assert.doesNotMatch(await app.text(id('prompt-view')), /\p{Script=Han}/u);

    await app.click(`${id('needs-card')} [data-kind=table]`);
    await app.type(id('supply-text'), 'NAME,GRADE\noolong,A\nsencha,B');
    await app.click(id('supply-save'));
    await app.waitForText(id('need-rows'), 'sencha');
    await app.click('[data-need=parameter]');
    await app.type(id('supply-text'), 'A\n');
    await app.waitForText(id('needs-summary'), '4 of 6 missing');

    await app.press('Mod-1');
    await app.waitForText(`${id('prompt-view')} [data-origin=rows]`, /^NAME\s+oolong$/);
    assert.doesNotMatch(await app.text(id('needs-card')), /TEA|grade/);
    await app.click(`${id('needs-card')} ${id('skip-missing')} input`);
    await app.click('[data-caveat=noProfile] button');
    await app.click('[data-profile=reference]');
    await app.waitForGone('[data-caveat=noProfile]');
    await app.type(id('message'), 'hello\n');
    await app.click(`[data-question=model] ${id('supply')}`);
    await app.type(id('answer-text'), 'Try the oolong.');
    await app.click(`dialog ${id('once')}`);
    await app.waitForText(`${id('details')}[data-event=turn]`, 'Try the oolong.');
    await app.find('[data-state=idle]');
    assert.equal((await app.texts(`${id('timeline')} [data-by=nobody]`)).length, 3);
  },
);

windowTest(
  'a new file opens on its needs whichever tab was last in use, and Evaluate says how to get a case',
  { example: 'travel', files: { 'team/shop.xml': TEAM, 'team/studio.toml': '' } },
  async (app) => {
    await app.showPane('preview');
    await app.until(() => app.storeHolds('layout.write.right.pane'), 'the preference');
    await app.restart('team');
    await app.waitForText(id('needs-card'), 'TEA, FARM');
    await app.press('Mod-3');
    await app.clickText('Go to Debug', id('no-cases'));
    await app.find('[data-layout=debug]');
  },
);
