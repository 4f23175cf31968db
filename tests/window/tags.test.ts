import assert from 'node:assert/strict';
import { inFrame } from './frame.ts';
import { windowTest } from './harness/index.ts';

const REPLY = '[data-testid=reply-text]';

windowTest('a reply is inspected and checked against its run', { example: 'travel' }, async (app) => {
  await app.showPane('preview');
  await inFrame(app, async () => {
    await app.click('.example-card');
    await app.find('.ui-complete .complete-banner');
    await app.clickText('PDF');
  });
  await app.waitForText('[data-testid=intercepted]', /create\.jsp\?request_id=[\w-]{36}&export_type=pdf/);

  await app.showPane('tags');
  await app.type('[data-testid=selector]', 'day > rq\n');
  await app.waitForText('[data-testid=match-count]', '3 matches');
  await app.waitForText(`${REPLY} .reply-match`, '2027-04-10');
  await app.click(`${REPLY} .reply-tag`, '<cid>');
  await app.waitForText('[data-testid=tag-tree] [aria-selected=true]', /^cid/);

  await app.click('[data-testid=tags] [data-tab=checks]');
  await app.clickText('Each id occurs in services');
  await app.clickText('106: row');
  await app.waitForText('[data-testid=data-row]', 'SER_ID');

  await app.click('[data-testid=reply-picker]');
  await app.clickText('bad-reply.md');
  await app.waitForText('[data-testid=checks]', '999 is not in services');
  await app.clickText('999 is not in services');
  await app.waitForText(`${REPLY} .reply-selected`, '999');
  await app.click('[data-testid=tags] [data-tab=tree]');
  await app.waitForText('[data-testid=pitfalls]', 'swallows the <day>');
});

windowTest(
  'a rule is built by clicking on a sample',
  {
    files: {
      'modes.xml': '<modes><mode name="m"/></modes>',
      'studio.toml': '# kept\n',
      'samples/a.md': '<day><rq>2026/12/20</rq>\n<id>7</id><num>2</num>\n<id>8</id><num>3</num></day>\n<day></day>',
    },
  },
  async (app) => {
    await app.showPane('tags');
    await app.click('[data-testid=reply-picker]');
    await app.clickText('a.md');
    await app.click('[data-testid=tags] [data-tab=rules]');
    await app.click('[data-testid=new-rule]');
    for (const [tag, choice] of [
      ['<day>', 'One row for each <day>'],
      ['<rq>', 'Add the field rq'],
      ['<id>', 'Add a list of <id>'],
      ['<num>', 'Pair by position in id_list'],
    ] as const) {
      await app.click(`${REPLY} .reply-tag`, tag);
      await app.find('dialog[open]');
      await app.clickText(choice);
    }
    await app.click('[data-testid=save-rule]');
    await app.type('dialog[open] input', 'days\n');
    await app.waitForText('[data-table=days]', '2026-12-20');
    assert.match(app.read('studio.toml'), /# kept/);
    assert.match(app.read('studio.toml'), /\[extract\.days\]\nrecord = "day"/);

    await app.click('[data-testid=export-rule]');
    await app.clickText('Export CSV');
    await app.answerFileDialog(app.path('days.csv'));
    const csv = await app.until(() => app.read('days.csv'), 'the export');
    assert.equal(csv, '\uFEFFrq,id_list.id,id_list.num\r\n2026-12-20,7,2\r\n2026-12-20,8,3\r\n,,\r\n');
  },
);

windowTest(
  'checks that are made from a bad reply show its invented id and its missing day',
  {
    files: {
      'modes.xml': `<modes><mode name="m"><step name="plan"><prompts><prompt name="p" sqlRef="services"/></prompts></step>
        <sqls><sql name="services">SELECT 101 AS SER_ID</sql></sqls></mode></modes>`,
      'studio.toml': `profile = "reference"
        replies = [{ text = "<day><rq>2027-04-10</rq><id>101</id></day><day><rq>2027-04-12</rq><id>10077</id></day>" }]`,
    },
  },
  async (app) => {
    await app.showPane('timeline');
    await app.type('[data-testid=message]', 'Three days\n');
    await app.showPane('tags');
    await app.waitForText(REPLY, /10077<\/id>\s*<\/day>/);
    await app.click('[data-testid=tags] [data-tab=checks]');
    await app.clickText('Make them from this reply');
    await app.type('dialog[open] input', '\n');
    await app.waitForText('[data-testid=checks]', /10077 is not in.*2027-04-11 is missing/s);
  },
);
