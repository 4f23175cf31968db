import type { TokenCount } from '../api/types';
import { t } from '../app';

/** `unit` follows the tokens, where there is room for it. */
export function tokenCount({ sent, received, isEstimate, cost }: TokenCount, unit = ''): string {
  const tokens = `${isEstimate ? '≈' : ''}${sent}→${received}${unit}`;
  return cost === null ? tokens : `${tokens} · ${t('费用', 'cost')} ${Number(cost.toPrecision(2))}`;
}

export function tokenTitle({ sent, received, isEstimate, cost }: TokenCount): string {
  return [
    t(`发送 ${sent} 个 token，收到 ${received} 个`, `${sent} tokens sent, ${received} received`),
    isEstimate && t('估算值', 'An estimate'),
    cost !== null && t(`费用 ${cost.toFixed(6)}`, `Cost ${cost.toFixed(6)}`),
  ]
    .filter(Boolean)
    .join('\n');
}
