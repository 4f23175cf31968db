import assert from 'node:assert/strict';
import { SHOP } from './fixtures.ts';
import { type App, windowTest } from './harness/index.ts';
import { piece, serve } from './servers.ts';

const KEY = 'sk-window-0123456789';
const COOKIE = 'JSESSIONID=0123456789';
const files = { 'modes.xml': SHOP };
const id = (name: string) => `[data-testid=${name}]`;

/** Plays an OpenAI-compatible provider that wants KEY. */
function startProvider() {
  return serve((request, response) => {
    const key = request.headers.authorization;
    if (key !== `Bearer ${KEY}`) {
      response.writeHead(401).end(JSON.stringify({ error: { message: `Unknown key: ${key}` } }));
    } else if (request.url === '/v1/models') {
      response.end(JSON.stringify({ data: [{ id: 'small' }, { id: 'large' }] }));
    } else {
      response.end(piece('好的', 'stop'));
    }
  });
}

async function retype(app: App, css: string, text: string) {
  await app.click(css);
  await app.press('Mod-a');
  await app.type(css, text);
}

windowTest('a provider is added, tested and chosen, and its key is not stored', { files }, async (app) => {
  const url = await startProvider();
  await app.action('settings.connect');
  await (await app.find(id('connection-preset'))).selectByVisibleText('OpenAI-compatible');
  await app.type(id('connection-url'), url);
  await app.waitForText(id('settings'), `POST ${url}/v1/chat/completions`);

  await app.type(id('connection-key'), 'sk-wrong-0123456789');
  await app.click(id('connection-list'));
  await app.waitForText(id('settings-outcome'), 'did not accept the key (HTTP 401): Unknown key: Bearer ***');

  await retype(app, id('connection-key'), KEY);
  await app.click(id('connection-list'));
  await app.clickText('small', id('connection-models'));
  await app.click(id('connection-test'));
  await app.waitForText(id('settings-outcome'), /Connected in \d+ ms: "好的"/);
  await app.type(id('connection-key'), 'x');
  await app.waitForGone(id('settings-outcome'));
  await retype(app, id('connection-key'), KEY);
  await app.click(id('settings-save'));
  await app.waitForGone(id('settings'));
  await app.waitForText(id('model-picker'), 'small');
  assert.deepEqual([app.storeHolds(url), app.storeHolds(KEY)], [true, false]);

  await app.action('settings.open');
  await app.waitForText(id('settings'), 'kept only until you quit');
  await app.click(id('connection-test'));
  await app.waitForText(id('settings-outcome'), 'Connected');
  await app.type(id('connection-name'), ' one');
  await app.press('Escape');
  await app.clickText('Discard');
  await app.waitForGone(id('settings'));

  await app.restart();
  await app.waitForText(id('model-picker'), /^small$/);
  await app.click(id('model-picker'));
  await app.clickText('Scripted replies');
  await app.waitForText(id('model-picker'), 'Scripted replies');
});

windowTest('an environment goes to studio.toml, and its cookie stays with its host', { files }, async (app) => {
  await app.action('settings.environments');
  await app.type(id('environment-name'), 'test');
  await app.type(id('environment-host'), 'https://one.test/app');
  await app.click(id('add-params'));
  await app.type(`${id('environment-params')} [data-part=name]`, 'camp_id');
  await app.type(`${id('environment-params')} [data-part=value]`, '7');
  await app.click(id('add-secrets'));
  await app.type(`${id('environment-secrets')} [data-part=value]`, COOKIE);
  await app.click(id('settings-save'));
  await app.find(id('settings-remove'));
  assert.match(
    app.read('studio.toml'),
    /\[environments.test]\nhost_base = "https:..one.test.app"\nparams = { camp_id = "7" }\n$/,
  );
  assert.equal(app.storeHolds(COOKIE), false);
  await app.press('Escape');

  await app.waitForText(id('environment-picker'), /^test$/);

  app.write('studio.toml', app.read('studio.toml').replace('one.test', 'two.test') + '[environments.other]\n');
  await app.until(async () => {
    await app.click(id('environment-picker'));
    const menu = await app.text('[role=menu]');
    await app.press('Escape');
    return menu.includes('other');
  }, 'the edited file to reach the picker');
  await app.action('settings.environments');
  await app.waitForText(id('environment-moved'), 'entered for https://one.test');
});

const ORDERS = `<modes><mode name="m">
  <step name="s"><prompts><prompt name="orders" api="orders"/></prompts></step>
  <apis><api name="orders" url="@EWA.HOST_BASE/orders.jsp?camp=@camp" timeout="60000"/></apis>
</mode></modes>`;

windowTest(
  'an allowed endpoint gets the cookie of its environment, and asks again once revoked',
  { files: { 'modes.xml': ORDERS } },
  async (app) => {
    const calls: string[] = [];
    const host = await serve((request, response) => {
      calls.push(`${request.url} ${request.headers.cookie}`);
      response.end('[]');
    });
    const environment = `[environments.test]\nhost_base = "${host}"\nparams = { camp = 7 }`;
    app.write('studio.toml', `profile = "reference"\n[[replies]]\ntext = "No orders."\n${environment}\n`);
    await app.click(id('environment-picker'));
    await app.clickText('test');
    await app.action('settings.environments');
    await app.click(id('add-secrets'));
    await app.type(`${id('environment-secrets')} [data-part=value]`, `cookie: ${COOKIE}`);
    await app.click(id('settings-save'));
    await app.waitForText(id('settings-outcome'), 'Saved test');
    await app.press('Escape');

    await app.showPane('timeline');
    await app.type(id('message'), 'first\n');
    await app.click(id('live'));
    assert.equal(calls.length, 0);
    await app.clickText('Always allow it');
    await app.click(`dialog ${id('once')}`);
    await app.until(() => app.storeHolds('No orders.'), 'the turn to be stored');
    assert.deepEqual([calls, app.storeHolds(COOKIE)], [[`/orders.jsp?camp=7 ${COOKIE}`], false]);

    await app.action('settings.trust');
    await app.waitForText(id('permits'), `GET ${host}/orders.jsp`);
    await app.click(id('revoke'));
    await app.waitForText(id('settings'), 'Nothing has been allowed');
    await app.press('Escape');
    await app.type(id('message'), 'second\n');
    await app.find(id('live'));
    assert.equal(calls.length, 1);
  },
);
