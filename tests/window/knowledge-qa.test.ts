import { windowTest } from './harness/index.ts';

const id = (name: string) => `[data-testid=${name}]`;

windowTest('a citation leads to its passage', { example: 'knowledge-qa' }, async (app) => {
  await app.showPane('timeline');
  await app.type(id('message'), '银卡和金卡的权益有什么区别？\n');
  await app.find(`${id('run-state')}[data-state=idle]`);
  await (await app.find(id('filter-events'))).setValue('citations');
  await app.click(`${id('timeline')} [data-name=citations]`);
  await app.waitForText(id('details'), '会员 · 金卡');
  await app.click(`${id('details')} [role=row]`, '金卡');
  await app.waitForText(id('details'), '每年两次免费接送机');
});
