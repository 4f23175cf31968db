import assert from 'node:assert/strict';
import { type App, windowTest } from './harness/index.ts';
import { connectModel, piece, serve } from './servers.ts';

const CARD = '杭州3日研学，20人，2027年4月10日出发';

const state = (app: App, name: string) => app.find(`[data-testid=run-state][data-state=${name}]`);
const id = (name: string) => `[data-testid=${name}]`;

async function send(app: App, message: string) {
  await app.showPane('event');
  await app.type(id('message'), `${message}\n`);
}

/** The list draws only the rows in view, so the row is filtered into it. */
async function selectEvent(app: App, kind: string, name: string) {
  await (await app.find(id('filter-events'))).setValue(name);
  await app.click(`${id('timeline')} [data-kind=${kind}][data-name=${name}]`);
  await app.find(`${id('details')}[data-event=${kind}]`);
}

async function replaceAnswer(app: App, text: string, button: string) {
  await app.click(id('answer-text'));
  await app.press('Mod-a');
  await app.type(id('answer-text'), text);
  await app.click(`dialog ${id(button)}`);
  await app.waitForGone('dialog[open]');
}

windowTest(
  'a turn pauses at a breakpoint, steps back, and leads from its prompt to the source',
  { example: 'travel' },
  async (app) => {
    await app.editor.clickGutter('<api name="weather"');
    await app.find('.cm-dot-breakpoint');
    await send(app, CARD);
    await app.find('[data-kind=tool][data-name=weather][data-current=before]');
    await app.waitForText('.cm-current-line', '<api name="weather"');
    await app.waitForText('[data-section=arguments]', '杭州');

    await app.press('Shift-F10');
    await app.waitForText(`${id('details')}[data-event=model]`, '"weather"');
    await app.waitForText('.cm-current-line', 'pickTools');
    await app.press('F10');
    await app.find(`${id('details')}[data-event=tool]`);
    await app.press('F10');
    await app.find('[data-kind=tool][data-name=weather][data-current=after]');
    await app.waitForText('[data-section=result]', '天气数据');
    await app.waitForText('.cm-note', '= 杭州');

    await app.press('F5');
    await state(app, 'idle');
    await app.click(id('differences'));
    await app.waitForText('[data-section=differences]', 'export');
    await app.click(`${id('prompt-view')} [data-origin=prefix]`);
    await app.until(async () => (await app.editor.selectedText()) === '【可选城市】', 'the prefix to be selected');
    await app.waitForText(`${id('prompt-view')} .lit[data-origin=rows]`, 'CITY_ID');
    await app.click(`${id('prompt-view')} [data-origin=rows]`);
    await app.waitForText(`${id('details')}[data-event=sql]`, 'WITH (NOLOCK)');
  },
);

windowTest('an edited tool result forks the run, and the profiles are compared', { example: 'travel' }, async (app) => {
  await send(app, CARD);
  await app.find('[data-section=differences]');
  await state(app, 'idle');
  await app.action('runs.compareProfiles');
  await app.click(`${id('comparison')} [data-pair=step][data-name=export]`);
  await app.waitForText(`${id('pair')} [data-difference="one-step"]`, 'Steps');
  await app.clickText('Open in the timeline');
  await app.waitForText(id('details-name'), 'export');

  await selectEvent(app, 'tool', 'weather');
  await app.click(id('edit-answer'));
  await replaceAnswer(app, 'a typhoon', 'apply');
  await app.waitForText(`${id('prompt-view')} [data-origin=tool]`, 'a typhoon');
  await state(app, 'idle');
  await app.click(id('original'));
  await app.waitForText('[data-section=response]', '小雨转阴');

  await app.showPane('runs');
  await app.until(async () => (await app.texts(id('run'))).length === 4, 'the run, its two profiles and the fork');
  await app.waitForText(`${id('run')}[data-run=fork]`, 'Fork at turn 1');
});

const LONE = `<modes><mode name="shop">
  <step name="sell" action="file"><prompts>
    <prompt name="rules" role="system">You sell tea.</prompt>
    <prompt name="stock" sqlRef="stock"/>
    <prompt name="news" api="news"/>
  </prompts></step>
  <apis><api name="news" url="@EWA.HOST_BASE/news.jsp"/></apis>
  <sqls><sql name="stock">SELECT NAME FROM dbo.TEA WHERE GRADE = @grade</sql></sqls>
  <actions><action name="file" class="x.File"/></actions>
</mode></modes>`;

windowTest(
  'a lone file is taken to a finished turn by answering its questions',
  { files: { 'shop.xml': LONE }, open: 'shop.xml' },
  async (app) => {
    let calls = 0;
    const url = await serve((_, response) => response.end(`half price ${++calls}`));

    await app.showPane('prompt');
    await app.waitForText(`${id('prompt-view')} [data-origin=hole]`, 'stock');
    await app.editor.placeAfter('You sell tea');
    await app.editor.type(' and cake');
    await app.waitForText(id('prompt-view'), 'You sell tea and cake.');

    await send(app, 'hello');
    await app.click('[data-profile=reference]');
    await app.click(`[data-question=parameters] ${id('supply')}`);
    await app.type('[data-parameter=grade]', 'A\n');
    await app.click(`[data-question=query] ${id('supply')}`);
    await replaceAnswer(app, 'NAME\noolong', 'keep');
    await app.click(`[data-question=endpoint] ${id('live')}`);
    await app.type(id('host'), `${url}\n`);
    await app.waitForGone('dialog[open]');
    await app.click(`[data-question=endpoint] ${id('live')}`);
    await app.waitForText('dialog[open]', /GET http:\/\/127.0.0.1:\d+\/news.jsp/);
    assert.equal(calls, 0);
    await app.click(`dialog ${id('keep')}`);
    await app.click(`[data-question=model] ${id('supply')}`);
    await replaceAnswer(app, 'Try the oolong.', 'keep');
    await app.click(`[data-question=action] ${id('skip')}`);
    await app.waitForText(`${id('details')}[data-event=turn]`, 'Try the oolong.');
    assert.match(app.read('studio.toml'), /grade = "A".*oolong.*half price/s);

    await app.press('F5');
    await app.find('[data-kind=model] [data-by=standIn]');
    await state(app, 'idle');
    await app.waitForText(id('prompt-view'), /oolong.*half price 1/s);
    assert.equal(calls, 1);
  },
);

const PLAIN = `<modes><mode name="shop"><step name="sell"><prompts>
  <prompt name="rules" role="system">You sell tea.</prompt>
</prompts></step></mode></modes>`;

windowTest(
  'an edit makes a typed answer stale, a fault is injected, and a child chat begins',
  { files: { 'shop.xml': PLAIN }, open: 'shop.xml' },
  async (app) => {
    const reply = async (text: string) => {
      await app.click(`[data-question=model] ${id('supply')}`);
      await replaceAnswer(app, text, 'once');
      await app.waitForText(`${id('details')}[data-event=turn]`, text);
      await state(app, 'idle');
    };
    await send(app, 'hello');
    await app.click('[data-profile=reference]');
    await reply('Try the oolong.');
    await send(app, 'how much?');
    await reply('Ten yuan.');

    await app.editor.placeAfter('You sell tea');
    await app.editor.type(' and cake');
    await app.click(id('fork'));
    await app.clickText('Run again from here', '[role=menu]');
    await app.waitForText('[data-question=model]', 'cake');
    await app.click(id('keep-old'));
    await app.waitForText(id('timeline'), 'how much?');
    await reply('Twelve yuan.');

    await app.click(`${id('timeline')} [data-kind=model]`);
    await app.click(id('inject'));
    await app.clickText('Inject a 500', '[role=menu]');
    await app.waitForText(id('details'), '500');
    await state(app, 'idle');

    await app.action('chat.child');
    await send(app, 'and a pot?');
    await reply('Clay is best.');
    await app.find('[data-pane=timeline] *', 'child chat');
  },
);

const TWO_CALLS = {
  'modes.xml': `<modes><mode name="m">
  <step name="s"><prompts>
    <prompt name="pick" apisCheck="true">Pick.</prompt>
  </prompts></step>
  <apis><api name="look" url="@EWA.HOST_BASE/look" parameters="city=@city"/></apis>
</mode></modes>`,
  'studio.toml': `profile = "reference"
[[replies]]
kind = "tools"
text = '[{"tool": "look", "args": {"city": "Paris"}}, {"tool": "look", "args": {"city": "Rome"}}]'
[[replies]]
text = "Both are fine."
[[apis]]
name = "look"
body = "sunny"
`,
};

windowTest('stepping back from the end of a tool check goes through its calls', { files: TWO_CALLS }, async (app) => {
  await app.editor.clickGutter('<prompt name="pick"');
  await app.find('.cm-dot-breakpoint');
  await send(app, 'hello');
  await app.find('[data-kind=toolCheck][data-current=before]');
  await app.press('F10');
  await app.find('[data-kind=toolCheck][data-current=after]');

  await app.press('Shift-F10');
  await app.waitForText(`${id('details')}[data-event=http]`, 'city=Rome');
  for (const kind of ['tool', 'http', 'tool', 'model', 'prompt', 'toolCheck', 'step']) {
    await app.press('Shift-F10');
    await app.find(`${id('details')}[data-event=${kind}]`);
  }
});

windowTest(
  'a double click sends once, a wait for the provider is explained, and a cost is called one',
  { files: { 'modes.xml': PLAIN, 'studio.toml': 'profile = "reference"\n' } },
  async (app) => {
    let finish: (() => void) | undefined;
    let calls = 0;
    const url = await serve((_, response) => {
      if (++calls === 1) return response.writeHead(429, { 'retry-after': '1' }).end('{"error": {"message": "Slow"}}');
      const usage = `data: ${JSON.stringify({ choices: [], usage: { prompt_tokens: 10, completion_tokens: 5 } })}\n\n`;
      finish = () => response.end(`${piece('Oolong.', 'stop')}${usage}data: [DONE]\n\n`);
    });
    await connectModel(app, url, { price: '1000' });
    await app.showPane('timeline');
    await app.type(id('message'), 'hello');
    const button = await app.find(id('send'));
    await app.browser.action('pointer').move({ origin: button }).down().up().pause(200).down().up().perform();

    await app.waitForText(id('timeline'), 'Waiting 1 s');
    await app.waitForText(id('wait'), /Waiting 1 s.*Slow/);
    (await app.until(() => finish, 'the second attempt'))();
    await app.waitForText(`${id('details')}[data-event=turn]`, 'Oolong.');
    await app.waitForText(id('run-tokens'), '10→5 tokens · cost 0.015');
  },
);
