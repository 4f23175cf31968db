import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { runBatch } from './batches.ts';
import { type App, windowTest } from './harness/index.ts';
import { connectModel, piece, serve } from './servers.ts';

const id = (name: string) => `[data-testid=${name}]`;
const ROWS = `${id('test-results')} [data-case]`;
const size: [number, number] = [1366, 768];

const MODES = `<modes>
  <mode name="desk">
    <step name="answer">
      <prompts>
        <prompt name="rules" role="system"><![CDATA[
          Be brief.
        ]]></prompt>
      </prompts>
    </step>
  </mode>
</modes>
`;
const base = { 'modes.xml': MODES, 'studio.toml': 'profile = "reference"\n' };

interface Call {
  model: string;
  messages: { content: string }[];
}

/** The more its prompt asks for prices, and the larger it is, the more of the ten it gives. */
function answer({ model, messages: [system, user] }: Call) {
  const [prompt, question] = [system?.content ?? '', user?.content ?? ''];
  if (question.includes('<new_prompt>')) {
    const idea = /as little|Reorganise/.exec(question)?.[0];
    return idea ? `<name>${idea}</name><new_prompt>Always give the price. ${idea}</new_prompt>` : 'I cannot.';
  }
  const known = prompt.includes('Always') ? 9 : prompt.includes('price') ? 5 : 1;
  const number = Number(/\d+/.exec(question)?.[0]);
  return number <= known + Number(model === 'large') ? `Ticket ${number} is **${number}0 yuan**.` : 'Ask at the desk.';
}

async function serveModels() {
  const calls: string[] = [];
  const url = await serve((request, response) => {
    if (request.method === 'GET') return response.end(JSON.stringify({ data: [{ id: 'small' }, { id: 'large' }] }));
    void json(request).then((call) => {
      calls.push(JSON.stringify(call));
      response.end(piece(answer(call as Call), 'stop'));
    });
  });
  return { url, calls };
}

async function importTenCases(app: App) {
  const rows = Array.from({ length: 10 }, (_, index) => `How much is ticket ${index + 1}?,yuan`);
  app.write('tickets.csv', `question,contains\n${rows.join('\n')}`);
  await app.action('tests.import');
  await app.answerFileDialog(app.path('tickets.csv'));
  await app.waitForText(id('scenarios'), /tickets\s+10/);
}

/** From the prompt under the cursor. */
async function addWording(app: App, name: string, text: string) {
  await app.press('Mod-1');
  await app.editor.select('Be brief');
  await app.action('tests.reword');
  await app.click(id('wording-text'));
  await app.press('Mod-a');
  await app.type(id('wording-text'), text);
  await app.type(id('wording-name'), name);
  await app.click(id('save-column'));
  await app.waitForGone(id('column-form'));
}

async function chooseModels(app: App, ...models: string[]) {
  await app.click(id('add-models'));
  for (const model of models) await app.click(`[data-model=${model}]`);
  await app.click(id('keep-models'));
}

async function runLive(app: App) {
  await runBatch(app, async () => {
    await app.click('[data-action="tests.runGrid"]');
    await app.click(id('confirm-live'));
  });
}

const waitForCounts = (app: App, ...counts: number[]) =>
  app.until(
    async () => (await app.texts(id('passed'))).map((text) => parseInt(text)).join() === counts.join(),
    `the columns to pass ${counts.join()}`,
  );

/** The HTML of the replies that have arrived. */
const replies = (app: App, within: string) =>
  app.browser.execute(
    (css) => [...document.querySelectorAll(css)].map((host) => host.shadowRoot?.innerHTML ?? ''),
    `${within} ${id('reply')}`,
  );

windowTest('three wordings on two models over ten cases end in an adopted one', { files: base, size }, async (app) => {
  const { url, calls } = await serveModels();
  await connectModel(app, url);
  await importTenCases(app);
  await addWording(app, 'priced', 'Name a price.');
  await app.find(id('scripted-grid'));
  await chooseModels(app, 'small', 'large');
  await app.find('[data-column=D]');
  assert.equal(calls.length, 0);
  await runLive(app);
  await waitForCounts(app, 1, 5, 2, 6);
  assert.equal(calls.length, 40);

  await addWording(app, 'firm', 'Always give the price in <b> & say thanks.');
  await runLive(app);
  await waitForCounts(app, 1, 5, 2, 6, 9, 10);
  assert.deepEqual([calls.length, new Set(calls).size], [60, 60], 'no call is made twice, and no judge is asked');
  await app.find(`[data-cell="0"] ${id('kept')}`);
  await app.waitForText('[data-check="reply.contains"]', /Contains\s+1\/10\s+5\/10\s+2\/10/);
  await app.until(async () => (await replies(app, ROWS))[0]?.includes('<strong>10 yuan</strong>'), 'a drawn reply');

  await app.click(`${id('test-tally')} [data-tab=disagree]`);
  await app.waitForText(id('test-tally'), /Disagree\s*9\s*All pass\s*1/);
  await app.click(`${ROWS} [data-cell="0"]`);
  await app.waitForText(id('case-details'), /#2.*A As it is.*does not contain "yuan"/s);
  await app.press('ArrowRight');
  await app.until(async () => (await replies(app, id('case-details')))[0]?.includes('20 yuan'), 'the next cell');
  await app.press('Escape');
  await app.click(id('statistics'));
  await app.waitForText(id('grid-conclusion'), 'Pass rate: better than A in E, F.');
  await app.waitForText(id('metrics'), '99% interval');

  await app.click(`[data-foot=F] ${id('adopt')}`);
  await app.click(id('confirm-adopt'));
  const adopted = MODES.replace('Be brief.', 'Always give the price in <b> & say thanks.');
  await app.editor.waitForText(adopted);
  await app.press('Mod-z');
  await app.editor.waitForText(MODES);
  await app.press('Mod-y', 'Mod-s');
  await app.until(() => app.read('modes.xml') === adopted, 'the adopted wording on disk');
  await app.press('Mod-3');
  await app.waitForText('[data-foot=F]', 'Adopted');
  await app.find(id('stale-grid'));
  assert.equal(app.read('ab/grid.toml').split('Always give').length, 2, 'the file holds a wording once');
});

windowTest('proposals arrive as columns, and a wording notices a lost prompt', { files: base, size }, async (app) => {
  const { url, calls } = await serveModels();
  await connectModel(app, url);
  await importTenCases(app);
  await addWording(app, 'priced', 'Name a price.');
  await chooseModels(app, 'small');
  await app.waitForText('[data-column=B]', 'small');
  await runLive(app);
  await app.click(`[data-column=B] ${id('column-menu')}`);
  await app.clickText('Have a model propose wordings…');
  await app.click(id('confirm-propose'));
  await app.waitForText('[data-column=D]', /Reorganise.*Not run yet/s);
  await app.waitForText('body', /A proposal was left out.*I cannot/);
  assert.match(calls.at(-1) ?? '', /Name a price.*Ask at the desk/);
  assert.equal(app.read('modes.xml'), MODES);
  await waitForCounts(app, 1, 5);

  app.write('modes.xml', MODES.replace('"rules"', '"style"'));
  await app.waitForText(id('broken-column'), /B: The wording "priced" cannot be used.*no <prompt> named rules/);
  await app.click(`${id('broken-column')} button`);
  await app.clickText('Choose again…');
  await app.click(`${id('quick-pick')} *`, 'desk › answer › style');
  await app.click(id('save-column'));
  await app.waitForText(id('broken-column'), /^C: /);
  assert.match(app.read('ab/grid.toml'), /prompt = "style"\nwas = "\w+"\ntext = "Name a price."/);
});

const wide = {
  ...base,
  'scenarios/set.csv': `message,contains\n${Array.from({ length: 300 }, (_, index) => `Q${index},Reply`).join('\n')}`,
  'ab/wide.toml': Array.from(
    { length: 10 },
    (_, index) => `[[columns]]\nreplies = [{ text = "Reply ${index}" }]\n`,
  ).join(''),
};

windowTest('a wide grid is killed, resumes, and holds only the replies in view', { files: wide, size }, async (app) => {
  await app.press('Mod-3');
  await app.click(`[data-node="ab/wide.toml"] ${id('run-node')}`);
  await app.find(`${ROWS}[data-result=passed]`);
  await app.kill();
  await app.restart();
  await app.press('Mod-3');
  await app.waitForText(id('test-state'), /\d+ not run/);
  await app.click(id('resume'));
  await waitForCounts(app, ...Array<number>(10).fill(300));
  await app.waitForGone(id('test-progress'));

  await app.browser.execute((css) => document.querySelector(css)?.scrollTo(1e6, 1e6), id('test-results'));
  const last = `[data-case="set.csv#300"] [data-cell="9"]`;
  await app.until(async () => (await replies(app, last))[0]?.includes('Reply 9'), 'the last cell');
  assert.ok((await replies(app, ROWS)).length < 100);
});
