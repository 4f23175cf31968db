// From a lone file and a connection string to a finished turn, and then offline from the snapshot.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { after } from 'node:test';
import { startDatabase } from './databases.ts';
import { type App, windowTest } from './harness/index.ts';

const id = (name: string) => `[data-testid=${name}]`;

const database = await startDatabase(
  'postgresql',
  `CREATE TABLE member (id serial PRIMARY KEY, name text, phone varchar(20), login_pwd text, address text);
   CREATE TABLE purchase (id serial PRIMARY KEY, member_id int, tea text, price numeric(6,2));
   INSERT INTO member VALUES (7, '张三', '13800001111', 'hunter2-secret', 'West Lake Road');
   INSERT INTO purchase (member_id, tea, price) VALUES (7, 'oolong', 10.5), (7, 'sencha', 8), (8, 'pu-erh', 30);`,
);
after(() => database.stop());

const SHOP = `<modes><mode name="shop">
  <step name="sell"><prompts>
    <prompt name="who" sqlRef="who"/>
    <prompt name="bought" sqlRef="bought"/>
    <prompt name="usual" sqlRef="usual"/>
  </prompts></step>
  <sqls>
    <sql name="who">SELECT name, phone, login_pwd FROM member WHERE id = @user_id.int</sql>
    <sql name="bought">SELECT tea, price FROM purchase WHERE member_id = @user_id.int ORDER BY id</sql>
    <sql name="usual">SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY price) AS low FROM purchase</sql>
    <sql name="old">SELECT code FROM coupon</sql>
  </sqls>
</mode></modes>`;

/** Types the model's reply, and gives who answered each query and the request that the model got. */
async function finishTurn(app: App, reply: string) {
  await app.click(`[data-question=model] ${id('supply')}`);
  await app.type(id('answer-text'), reply);
  await app.click(`dialog ${id('once')}`);
  await app.waitForText(`${id('details')}[data-event=turn]`, reply);
  await app.find('[data-state=idle]');
  const answerers = await app.texts(`${id('timeline')} [data-kind=sql] [data-by]`);
  await app.click(`${id('timeline')} [data-kind=model]`);
  return { answerers, request: await app.waitForText(id('prompt-view'), /oolong,10\.50.*9\.25/s) };
}

windowTest(
  'a lone file and a connection give a turn on real rows, and the snapshot gives it offline',
  { files: { 'shop.xml': SHOP }, open: 'shop.xml', size: [1366, 768] },
  async (app) => {
    await app.press('Mod-4');
    await app.click('[data-action="snapshot.take"]');
    await app.click(id('snapshot-connect'));
    const login = `user=${database.user}&password=${encodeURIComponent(database.password)}`;
    await app.type(id('database-url'), `${database.jdbcUrl}?${login}\n`);

    await app.waitForText('[data-table=member]', '1 row, 4 of 5 columns');
    await app.find('[data-table=coupon][data-fate=notOnServer]');
    await app.find('[data-column=login_pwd][data-mask=password]');
    await app.click('[data-column=phone] input');
    await app.waitForText('[data-table=member]', '2 masked');
    await app.type('[data-parameter=user_id]', '7\n');
    await app.click('[data-table=purchase] button');
    await app.type(id('snapshot-filter'), 'cost > 9\n');
    await app.waitForText(id('snapshot-table'), '"cost" does not exist');
    await app.press('Mod-a');
    await app.type(id('snapshot-filter'), 'member_id = @user_id.int\n');
    await app.waitForText('[data-table=purchase]', '2 rows');
    assert.ok(!existsSync(app.path('data')));

    await app.click(id('snapshot-take'));
    for (const [query, verdict] of Object.entries({ who: 'same', bought: 'same', usual: 'kept', old: 'rejected' }))
      await app.find(`[data-query=${query}][data-verdict=${verdict}]`);
    await app.click(id('snapshot-done'));
    assert.match(app.read('studio.toml'), /\[snapshot\.member\]\s+mask = \["phone"\]/);
    assert.doesNotMatch(app.read('data/snapshot.sql'), /13800001111|secret|West Lake|pu-erh/);

    await app.press('Mod-1');
    await app.type(id('message'), 'hello\n');
    await app.click('[data-profile=reference]');
    const live = await finishTurn(app, 'More oolong?');
    assert.deepEqual(live.answerers, ['live', 'live', 'live']);
    assert.match(live.request, /张三,13800001111/);

    // A second snapshot repeats the choices.
    const first = app.read('data/snapshot.sql');
    await app.action('snapshot.take');
    await app.find('[data-column=phone][data-mask=chosen]');
    await app.click(id('snapshot-take'));
    await app.click(id('snapshot-offline'));
    assert.equal(app.read('data/snapshot.sql'), first);

    // The dialog offers the environment that was left. Once its server has gone, the turn offers the snapshot.
    await app.waitForGone(id('snapshot'));
    await app.action('snapshot.take');
    await app.click('[data-environment=shop]');
    await app.find('[data-column=phone][data-mask=chosen]');
    await app.clickText('Cancel');
    await database.stop();
    await app.action('chat.new');
    await app.type(id('message'), 'hello again\n');
    await app.click(id('go-offline'));
    const offline = await finishTurn(app, 'Sencha today?');
    assert.deepEqual(offline.answerers, ['sample data', 'sample data', 'stand-in']);
    await app.click(`${id('timeline')} [data-kind=sql]`, 'bought');
    await app.waitForText(`${id('details')} [role=grid]`, /oolong\s+10\.50/);
    assert.match(offline.request, /张三,(?!13800001111)\d{11},/);
  },
);
