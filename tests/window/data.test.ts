// The Data layout: a team's own sheets and scripts, looked through and changed.
import assert from 'node:assert/strict';
import { type App, windowTest } from './harness/index.ts';

const id = (name: string) => `[data-testid=${name}]`;
const ROWS = id('need-rows');
const MODES = `<modes><mode name="shop"><step name="sell"><prompts><prompt name="stock" sqlRef="stock"/></prompts></step>
  <sqls><sql name="stock">SELECT t.NAME, f.PLACE FROM TEA t JOIN FARM f ON f.ID = t.FARM</sql></sqls>
</mode></modes>`;

/** WebDriver would type a tab as the key. */
async function paste(app: App, text: string) {
  const field = await app.find(id('supply-text'));
  const fill = (field: HTMLElement, value: string) =>
    Object.assign(field, { value }).dispatchEvent(new Event('input', { bubbles: true }));
  await app.browser.execute(fill, field, text);
}

windowTest(
  'rows without a header are pasted, a cell is changed, and a dropped sheet becomes the missing table',
  {
    files: { 'modes.xml': MODES, '../export.csv': 'ID,PLACE,HEIGHT\n1,Anxi,600\n2,Wuyi,n/a\n3,Emei,900\n' },
    size: [1366, 768],
  },
  async (app) => {
    await app.showPane('needs');
    await app.click('[data-name=TEA]');
    await paste(app, '1\t"Best" oolong\t1\n2\tsencha\tNULL');
    await app.type(id('column-names'), 'ID, NAME, FARM');
    await app.waitForText(id('paste-preview'), /ID\s+NAME\s+FARM\s+1\s+1\s+"Best" oolong/);
    await app.click(id('supply-save'));

    await app.click(`${ROWS} [role=gridcell]`, 'sencha');
    await app.press('Enter');
    await app.find(`${ROWS} textarea:focus`);
    await app.press('=', 'A', '1', 'Enter');
    await app.waitForText(ROWS, '=A1');
    await app.click(id('add-row'));
    await app.type('dialog [data-column=NAME]', 'puer\n');
    await app.waitForText(id('row-total'), '3 rows');
    await app.click(`${ROWS} [role=gridcell]`, '"Best" oolong');
    await app.click(id('delete-row'));
    await app.click('dialog [data-choice=true]');
    await app.waitForText(id('row-total'), '2 rows');
    assert.equal(app.read('data/TEA.csv'), "\ufeffID,NAME,FARM\r\n2,'=A1,NULL\r\n,puer,\r\n");

    await app.click('[data-name=FARM]');
    await app.find(id('supply-text'));
    await app.drop(app.path('../export.csv'));
    await app.find(`${ROWS} [data-column=HEIGHT][data-type=text]`);
    await app.clickText('“n/a” means NULL');
    await app.find(`${ROWS} [data-column=HEIGHT][data-type=number]`);
    await app.click(`${ROWS} [data-column=ID]`);
    await app.click('[role^=menuitem]', 'Text');
    await app.find(`${ROWS} [data-column=ID][data-type=text]`);
    assert.match(app.read('studio.toml'), /\[sheets\."data\/FARM\.csv"\]/);

    app.write('data/FARM.csv', 'ID,PLACE,HEIGHT\n1,Saved in Excel,1\n');
    await app.waitForText(ROWS, 'Saved in Excel');
  },
);

windowTest(
  'a long table is looked through, an ambiguous one is settled, and a script shows what it passed over',
  {
    files: {
      'modes.xml': MODES,
      'studio.toml': 'data = ["data"]\n',
      // More rows than the scroll bar has room for.
      'data/TEA.csv': `NAME\n${Array.from({ length: 350_000 }, (_, index) => `t${index + 1}\n`).join('')}`,
      'data/FARM.csv': 'ID,PLACE,SINCE\n1,Anxi,01/02/2026\n',
      '../dump.sql': 'CREATE TABLE SHOP (ID int)\nGO\nCREATE PROCEDURE p AS SELECT 1\nGO\n',
    },
    size: [1366, 768],
  },
  async (app) => {
    await app.showPane('needs');
    await app.click('[data-name=TEA]');
    await app.click(`${ROWS} [role=gridcell]`, 't2');
    await app.press('End');
    await app.waitForText(`${ROWS} [role=gridcell][aria-selected=true]`, 't350000');
    await app.type(id('find-rows'), 'T34999');
    await app.waitForText(id('row-total'), '11 rows');
    await app.waitForText(ROWS, 't349999');

    await app.click('[data-name=FARM]');
    await app.waitForText(id('table-fault'), 'may have the day or the month first');
    await (await app.find('[data-choice=day_first]')).selectByVisibleText('1 February');
    await app.waitForText(ROWS, '2026-02-01');

    await app.click('[data-action="data.addFile"]');
    await app.answerFileDialog(app.path('../dump.sql'));
    await app.waitForText(id('table-editing'), 'Edit data/dump.sql');
    await app.click('[data-key="file data/dump.sql"]');
    await app.waitForText(id('passed-over'), 'CREATE PROCEDURE');
  },
);
