import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { type App, windowTest } from './harness/index.ts';
import { connectModel, piece, serve } from './servers.ts';

const id = (name: string) => `[data-testid=${name}]`;

const MODES = `<modes><mode name="shop">
  <step name="sell"><prompts>
    <prompt name="rules" role="system">You sell tea. 只卖茶 &amp; "nothing"  else 🍵
  Second line.</prompt>
    <prompt name="stock" sqlRef="stock" prefix="Stock:&#10;"/>
  </prompts></step>
  <sqls><sql name="stock">SELECT N'乌龙' AS NAME, 12 AS PRICE</sql></sqls>
</mode></modes>`;

interface Message {
  role: string;
  content: string;
}

/** Read off the page, to the character. */
const shownMessages = (app: App) =>
  app.browser.execute(() =>
    [...document.querySelectorAll<HTMLElement>('[data-pane=prompt] article')].map((message) => ({
      role: message.dataset.role,
      content: [...message.querySelectorAll('[data-origin]')].map((piece) => piece.textContent).join(''),
    })),
  );

windowTest(
  'the live prompt is what the provider receives, also after an edit in mid-chat',
  { files: { 'modes.xml': MODES, 'studio.toml': 'profile = "emp-script-ai"\n' }, size: [1366, 768] },
  async (app) => {
    const received: Message[][] = [];
    const url = await serve((request, response) => {
      void json(request).then((body) => {
        received.push((body as { messages: Message[] }).messages);
        response.end(piece(`Reply ${received.length}.`, 'stop'));
      });
    });
    await connectModel(app, url);

    async function sendWhatIsShown(message: string) {
      await app.waitForText(`${id('prompt-view')} [data-origin=user]`, message);
      const [shown, count] = [await shownMessages(app), received.length];
      await app.click(id('send'));
      await app.waitForText(`${id('details')}[data-event=turn]`, `Reply ${count + 1}.`);
      await app.find('[data-state=idle]');
      assert.deepEqual(received[count], shown);
      await app.press('Mod-1');
      return shown[0]?.content ?? '';
    }

    await app.type(id('message'), '有什么茶？');
    await app.find(id('exact'));
    assert.match(await sendWhatIsShown('有什么茶？'), /^You sell tea\. 只卖茶 & "nothing" {2}else 🍵\n/);

    await app.editor.placeAfter('You sell tea');
    await app.editor.type(' and cake');
    await app.type(id('message'), 'And cake?');
    await app.waitForText('[data-caveat=edited]', 'Your edit to rules will not be sent');
    assert.match(await sendWhatIsShown('And cake?'), /^You sell tea\./);
    assert.equal(received[1]?.length, 5);

    await app.click(id('restart-chat'));
    await app.find(id('exact'));
    assert.match(await sendWhatIsShown('有什么茶？'), /^You sell tea and cake\./);
    assert.equal(received[2]?.length, 3);
  },
);

const ROUTED = MODES.replace('<modes>', '<modes><routerMode name="desk"><route>shop</route></routerMode>');

windowTest(
  "a form keeps the server's own routing instructions in the settings",
  { files: { 'modes.xml': ROUTED, 'studio.toml': '# ours\nprofile = "reference"\n' } },
  async (app) => {
    await app.action('debug.instructions');
    await app.type('dialog [name=routing]', 'Pick one desk.');
    await app.click(id('save-instructions'));
    await app.waitForGone('dialog[open]');
    assert.match(app.read('studio.toml'), /^# ours\n[^]*\[instructions\]\nrouting = "Pick one desk\."\n$/);
  },
);
