import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { after } from 'node:test';
import { inFrame } from './frame.ts';
import { REPOSITORY, windowTest } from './harness/index.ts';
import { connectModel, piece, serve } from './servers.ts';

const PRESENTATION = '[data-testid=presentation]';

function workspace(welcome: string, reply: string) {
  return {
    'modes.xml': `<modes><mode name="m">
<step name="s"><prompts><prompt name="p" role="system">Plan.</prompt></prompts></step>
<ui><welcome><![CDATA[${welcome}]]></welcome>
<complete test="@fullText like '%&lt;day&gt;%' and @fullText like '%west%'"><![CDATA[<p class="complete-banner">Ready</p>]]></complete>
</ui></mode></modes>`,
    'studio.toml': `profile = "reference"\n[[replies]]\nmessage = "plan"\ntext = ${JSON.stringify(reply)}\n`,
  };
}

const card = (text: string) => `<div class="example-card" onclick="StreamChatBot.sendExample(this)">${text}</div>`;

windowTest(
  'both snippets follow the typing, and say why they fail',
  { files: workspace('<h3>Hello</h3><a id="broken" onclick="missing()">x</a>', '') },
  async (app) => {
    await app.showPane('preview');
    await app.editor.placeAfter('Hello');
    await app.editor.type(' 杭州');
    await inFrame(app, async () => {
      await app.waitForText('.message.ui-html.ui-welcome h3', 'Hello 杭州');
      await app.click('#broken');
    });
    await app.waitForText('[data-testid=script-error]', 'missing');
    await app.clickText('Go to source');
    await app.until(
      () => app.browser.execute(() => document.querySelector('.cm-activeLine')?.textContent.includes('id="broken"')),
      'the line of the handler',
    );

    await app.click('[data-testid=preview-tabs] [data-tab=complete]');
    await app.editor.placeAfter('Ready');
    await app.editor.type(' to go');
    await inFrame(app, () => app.waitForText('.ui-complete', 'Ready to go'));
    await app.type('[data-testid=reply-text] .cm-content', '<day>湖。');
    await app.waitForText(
      '[data-testid=complete-test]',
      /true\s+@fullText like '%<day>%'\s+false\s+@fullText like '%west%'/,
    );
    await app.type('[data-testid=reply-text] .cm-content', 'west');
    await app.waitForText('[data-profile=reference]', /^Shown/);
    await app.waitForText('[data-profile=emp-script-ai]', /^Not shown[^]*。/);
  },
);

const requests: string[] = [];
let connections = 0;
const server = createServer((request, response) => {
  requests.push(request.url ?? '');
  response.end('h3 { color: rgb(1, 2, 3) }');
}).on('connection', () => (connections += 1));
await once(server.listen(0, '127.0.0.1'), 'listening');
after(() => server.close().closeAllConnections());
const own = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

const attempts = [
  `fetch('${own}/fetch').catch(() => {})`,
  `new WebSocket('${own.replace('http', 'ws')}/socket')`,
  `navigator.sendBeacon('${own}/beacon')`,
  `new Image().src = '${own}/image'`,
  `document.head.append(Object.assign(document.createElement('link'), { rel: 'preconnect', href: '${own}' }))`,
  `parent.__TAURI_INTERNALS__.invoke('call', { order: { after: 0, holds: false }, name: 'files.create_file', values: ['made.txt', null] })`,
  `__TAURI_INTERNALS__.invoke('call', { order: { after: 0, holds: false }, name: 'files.create_file', values: ['made.txt', null] })`,
  `const c = new MessageChannel(); parent.postMessage('ready', '*', [c.port2]); c.port1.postMessage({ kind: 'send', text: 'forged' })`,
];

windowTest(
  'neither a snippet nor a reply reaches a command or a server',
  {
    files: workspace(
      `<link rel="stylesheet" href="${own}/site.css"><h3>Hi</h3>${card('plan')}
<img src="data:," onerror="StreamChatBot.sendExample(this.previousElementSibling)">
<button id="try" onclick="${attempts.map((code) => `try { ${code} } catch {}`).join(' ')} this.textContent = 'tried'">try</button>
<button id="echo" onclick="StreamChatBot.sendExample(document.querySelector('.assistant'))">echo</button>
<a href="${own}/page">page</a>`,
      `<img src="${own}/reply" onerror="document.title = 'ran'"><script>document.title = 'ran'</script>\n\n` +
        `![x](${own}/markdown) ${card('planted')} <day>west</day>`,
    ),
  },
  async (app) => {
    await app.showPane('preview');
    await app.waitForText('[data-testid=script-error]', 'only on a click');
    await inFrame(app, async () => {
      await app.click('#try');
      await app.waitForText('#try', 'tried');
      await app.click('.example-card');
      await app.waitForText('.ui-complete', 'Ready');
      await app.waitForText('.assistant', "<script>document.title = 'ran'</script>");
      assert.deepEqual(await app.texts('.assistant :is(img, script, .example-card, [onclick])'), []);
      assert.equal(await app.browser.execute(() => document.title), '');
      await app.click('#echo');
      await app.click('.ui-welcome a');
    });
    await app.waitForText('[data-testid=script-error]', "only a snippet's own text");
    await app.waitForText('[data-testid=intercepted]', `GET ${own}/page`);
    assert.deepEqual(await inFrame(app, () => app.texts('.message.user')), ['plan']);
    assert.equal(existsSync(app.path('made.txt')), false);
    assert.equal(connections, 0);

    // The server does hear from the studio when the user asks for a copy.
    await app.clickText('Download', '[data-testid=blocked]');
    await app.waitForGone('[data-testid=blocked]');
    assert.deepEqual(requests, ['/site.css']);
    const colour = () => app.browser.execute(() => getComputedStyle(document.querySelector('h3') as Element).color);
    await inFrame(app, () => app.until(async () => (await colour()) === 'rgb(1, 2, 3)', 'the copied stylesheet'));
  },
);

windowTest(
  'Present warns of a silent card, plays a reply, starts over and exports a demo',
  { files: workspace(card('plan') + card('unscripted'), 'Go <day>west</day>') },
  async (app) => {
    await app.click('[data-action="preview.present"]');
    await app.waitForText('[data-testid=silent-cards]', 'unscripted');
    await inFrame(
      app,
      async () => {
        await app.click('.example-card', 'plan');
        await app.waitForText('.ui-complete', 'Ready');
        assert.deepEqual(await app.texts('.assistant[data-label="Scripted reply"]'), ['Go west']);
        assert.ok(await app.browser.execute(() => parseFloat(getComputedStyle(document.body).fontSize) >= 18));
      },
      PRESENTATION,
    );
    await app.click('[data-testid=present-reset]');
    await inFrame(app, () => app.waitForGone('.message.user'), PRESENTATION);
    await app.press('Escape');
    await app.waitForGone(PRESENTATION);

    await app.action('preview.exportDemo');
    await app.answerFileDialog(app.path('demo.html'));
    const demo = await app.until(() => app.read('demo.html'), 'the demo');
    await app.showPane('preview');
    // The frame is the one browser at hand that is cut off from the studio and the network.
    await inFrame(app, async () => {
      await app.find('.example-card');
      await app.browser.execute((html) => {
        document.open().write(html);
        document.close();
      }, demo);
      await app.find('footer input');
      await app.click('.example-card', 'unscripted');
      await app.waitForText('footer output', 'No reply was recorded');
      await app.click('.example-card', 'plan');
      await app.waitForText('.ui-complete', 'Ready');
    });
  },
);

windowTest('Present replays a recording of two turns', { example: 'travel' }, async (app) => {
  app.write('recordings/chengdu.json', '');
  for (const prompt of ['成都2日团建，12人', '2027年6月12日']) {
    const chat = ['--request-id=11111111-1111-4111-8111-111111111111', `--store=${app.path('../store')}`];
    const flags = [`--prompt=${prompt}`, `--record=${app.path('recordings/chengdu.json')}`, ...chat];
    const env = { ...process.env, MODE_STUDIO_KEYCHAIN: 'off' };
    execFileSync(join(REPOSITORY, 'target/debug/modectl'), ['run', app.path('modes.xml'), ...flags], {
      env,
      stdio: 'pipe',
    });
  }
  await app.action('preview.present');
  await app.click('[data-testid=replay]');
  assert.deepEqual(await app.texts('[data-testid=silent-cards]'), []);
  await app.clickText('chengdu.json');
  await inFrame(
    app,
    async () => {
      await app.find('.question');
      await app.find('.ui-complete');
      assert.deepEqual(await app.texts('.message.user'), ['成都2日团建，12人', '2027年6月12日']);
      assert.deepEqual(await app.texts('[data-tag=id]'), [], "the workspace's stylesheet hides ids");
    },
    PRESENTATION,
  );
});

windowTest(
  'a reply grows as it streams, and what is selected in it stays selected',
  { files: workspace('', '') },
  async (app) => {
    let stream: ServerResponse | undefined;
    await connectModel(
      app,
      await serve((_, response) => (stream = response).write(piece('First day.\n\nSecond **da'))),
    );
    await app.showPane('preview');
    await app.type('[data-testid=message]', 'plan\n');
    await inFrame(app, async () => {
      await app.waitForText('.assistant', 'Second **da');
      await app.browser.execute(`getSelection().selectAllChildren(document.querySelector('.assistant p'))`);
      stream?.write(piece('y**.\n\n- tea'));
      await app.waitForText('.assistant li', 'tea');
      stream?.end(piece('pot\n- cake', 'stop'));
      await app.waitForText('.assistant', 'cake');
      assert.equal(await app.browser.execute('return getSelection().toString().trim()'), 'First day.');
      const html = await app.browser.execute(
        `return document.querySelector('.assistant').innerHTML.replaceAll('\\n', '')`,
      );
      assert.equal(html, '<p>First day.</p><p>Second <strong>day</strong>.</p><ul><li>teapot</li><li>cake</li></ul>');
    });
  },
);
