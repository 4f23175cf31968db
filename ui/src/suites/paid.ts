// What can be done with the answers that a live run has paid for.
import { keepLiveAnswers } from '../api/suites';
import type { TestBatchInfo } from '../api/types';
import { say, t } from '../app';
import { type MenuItem, toast } from '../kit';
import { suites } from './suites.svelte';

async function keepAnswers(batch: number, column: number) {
  const { summary, notices } = await keepLiveAnswers(batch, column);
  toast([summary, ...notices].map(say).join('\n'), { tone: notices.length > 0 ? 'warning' : 'success' });
}

/** For the whole batch. Nothing if stand-ins answered it. */
export function askAgainItems(batch: TestBatchInfo): MenuItem[] {
  if (!batch.sides.some(({ model }) => model)) return [];
  const label = t('重新问模型（不沿用已付费的回答）', 'Ask again, without the paid answers');
  return [{ label, disabled: suites.busy, run: () => suites.again(batch.id, { resume: false, askAgain: true }) }];
}

/** Nothing for a column that stand-ins answered. */
export function keepingItems(batch: TestBatchInfo, column: number): MenuItem[] {
  if (!batch.sides[column]?.model) return [];
  const label = t('保存这些回答，供离线测试和 CI 使用', 'Keep these answers for offline tests and CI');
  return [{ label, disabled: suites.busy, run: () => keepAnswers(batch.id, column) }];
}
