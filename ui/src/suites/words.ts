import type { TestBatchInfo, TestSideInfo, TestStatus } from '../api/types';
import { appearance, t } from '../app';

export const statusWord = (status: TestStatus) =>
  ({ passed: t('通过', 'Passed'), failed: t('失败', 'Failed'), error: t('出错', 'Error') })[status];

export const answererOf = (side?: TestSideInfo) => side?.model ?? t('模拟数据', 'Stand-ins');

/** A metric of the user's own keeps its name. */
export const metricName = (metric: string) =>
  t({ faithfulness: '忠实度', relevance: '相关性', correctness: '正确性' }[metric] ?? metric, metric);

export const duration = (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

/** In the currency of the connection's prices. */
export const money = (cost: number) => cost.toFixed(cost < 0.1 ? 5 : 2);

export const shortName = (file: string) => file.replace(/^(scenarios|ab)\//, '').replace(/\.toml(?=#|$)/, '');

export const startOf = ({ startedMs }: TestBatchInfo) =>
  new Date(startedMs).toLocaleString(appearance.lang, {
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });
