// From a lone file and a JDBC URL to a turn on a real PostgreSQL's rows.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { startDatabase } from './databases.ts';
import { type App, windowTest } from './harness/index.ts';

const id = (name: string) => `[data-testid=${name}]`;

const database = await startDatabase(
  'postgresql',
  `CREATE TABLE tea (name text, price numeric(6,2)); INSERT INTO tea VALUES ('oolong', 10.5);
   CREATE PROCEDURE offer(INOUT words text) LANGUAGE sql AS $$ SELECT 'two for one' $$;`,
);
after(() => database.stop());

const shop = (more = '') => `<modes><mode name="shop">
  <step name="sell"><prompts><prompt name="stock" sqlRef="stock"/>${more}</prompts></step>
  <sqls>
    <sql name="stock">SELECT name, price FROM tea</sql>
    <sql name="offer">CALL offer(NULL)</sql>
  </sqls>
</mode></modes>`;

async function reply(app: App, text: string) {
  await app.click(`[data-question=model] ${id('supply')}`);
  await app.type(id('answer-text'), text);
  await app.click(`dialog ${id('once')}`);
  await app.waitForText(`${id('details')}[data-event=turn]`, text);
  await app.find('[data-state=idle]');
}

windowTest(
  'a pasted JDBC URL answers a lone file’s tables, until the grant is taken back',
  { files: { 'shop.xml': shop() }, open: 'shop.xml', size: [1366, 768] },
  async (app) => {
    await app.showPane('needs');
    await app.click(id('database'));
    await app.type(id('database-url'), `${database.jdbcUrl}?ssl=true&ApplicationName=oa`);
    await app.waitForText(id('database-dialog'), /PostgreSQL · localhost.*not used: ApplicationName/s);
    await app.type(id('database-user'), database.user);
    await app.type(id('database-password'), database.password);
    await app.click(id('database-test'));
    await app.waitForText(id('database-outcome'), 'certificate was not accepted');
    await app.type(id('database-authority'), database.ca);
    await app.click(id('database-connect'));
    await app.find(`${id('database')}[data-connected=true]`);
    await app.click('[data-need=table][data-name=tea][data-supply=live]');
    assert.match(app.read('studio.toml'), /dialect = "postgresql".*database = "postgresql:\/\/tester@localhost/s);
    assert.doesNotMatch(app.read('studio.toml'), /w0rd/);

    await app.press('Mod-1');
    await app.waitForText(`${id('prompt-view')} [data-origin=hole]`, 'the result of stock');
    await app.type(id('message'), 'hello\n');
    await app.click('[data-profile=reference]');
    await reply(app, 'Try the oolong.');
    await app.find(`${id('timeline')} [data-kind=sql] [data-by=live]`);
    await app.waitForText(id('timeline'), 'oolong,10.50');

    await app.action('settings.environments');
    await app.click(id('database-test'));
    await app.waitForText(id('settings-outcome'), /Connected to PostgreSQL .* certificate checked/);
    await app.clickText('Trust', id('settings'));
    await app.click(id('revoke'));
    await app.waitForGone(id('permits'));
    await app.press('Escape');
    await app.showPane('needs');
    await app.waitForText(`${id('database')}[data-connected=false]`, 'Allow localhost');
    await app.find('[data-need=table][data-name=tea][data-supply=missing]');
  },
);

windowTest(
  'a turn that lacks rows offers to connect, and then asks about a stored procedure',
  {
    files: { 'shop.xml': shop('<prompt name="offer" sqlRef="offer"/>') },
    open: 'shop.xml',
  },
  async (app) => {
    await app.type(id('message'), 'hello\n');
    await app.click('[data-profile=reference]');
    await app.click(`[data-question=query] ${id('live')}`);
    const login = `user=${database.user}&password=${encodeURIComponent(database.password)}`;
    await app.type(id('database-url'), `${database.jdbcUrl}?${login}\n`);

    await app.waitForText('[data-question=query]', 'offer might do what a rollback does not undo');
    await app.click(`[data-question=query] ${id('live')}`);
    await app.click(`dialog ${id('once')}`);
    await reply(app, 'Two oolongs, then.');
    assert.equal((await app.texts(`${id('timeline')} [data-kind=sql] [data-by=live]`)).length, 2);
    assert.doesNotMatch(app.read('studio.toml'), /w0rd/);
  },
);
