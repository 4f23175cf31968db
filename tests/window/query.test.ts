// Running one query by itself.
import assert from 'node:assert/strict';
import { windowTest } from './harness/index.ts';

const id = (name: string) => `[data-testid=${name}]`;

const files = {
  'studio.toml': 'data = ["tea.sql"]\n\n[params]\ngrade = "A"\n',
  'tea.sql': `CREATE TABLE TEA (NAME nvarchar(20), GRADE char(1), PRICE decimal(6,2));
INSERT INTO TEA VALUES (N'oolong', 'A', 10.5), (N'sencha', 'B', NULL);`,
  'shop.xml': `<modes><mode name="shop">
  <step name="sell"><prompts><prompt name="p" sqlRef="stock"/></prompts></step>
  <sqls>
    <sql name="stock">SELECT NAME, PRICE FROM TEA WHERE GRADE = @grade</sql>
    <sql name="clear">DELETE FROM TEA</sql>
  </sqls>
</mode></modes>`,
};

windowTest(
  'the query under the cursor runs with typed values, and leaves no writes',
  { files, open: 'shop.xml', size: [1366, 768] },
  async (app) => {
    await app.editor.placeAfter('DELETE');
    await app.press('Alt-x');
    await app.waitForText(id('query-result'), 'would change in a turn: 2');

    await app.editor.placeAfter('sqlRef="st');
    await app.press('Alt-x');
    await app.waitForText(id('query-result'), /oolong\s+10\.50/);
    await app.find(`${id('query-status')} [data-by=sampleData]`);
    await app.type('[data-field=grade]', 'B\n');
    assert.doesNotMatch(await app.waitForText(id('query-result'), /sencha\s+NULL/), /oolong/);

    await app.editor.select('PRICE');
    await app.editor.type('COST');
    await app.click(id('query-run'));
    await app.waitForText(`${id('query-result')} .banner`, 'COST');

    await app.press('Mod-4');
    await app.click('[data-need=table]');
    await app.click(`article:last-of-type ${id('use-run')}`);
    await app.waitForText(`[data-layout=data] ${id('query-result')}`, 'would change in a turn: 2');
  },
);
