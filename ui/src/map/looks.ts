import { CircleAlert, Ellipsis, Flag, type IconNode, ListChecks, ShieldCheck, Sparkles, User } from 'lucide';
import type { MapKind, MapNode, MapVisitState } from '../api/types';
import { t } from '../app';
import { OUTLINE_STYLES } from '../editor/outlineStyles';

const look = (icon: IconNode, token: string) => ({ icon, color: `var(--${token})` });

/** What the outline also shows looks as it does there. */
export const LOOKS: Record<MapKind, ReturnType<typeof look>> = {
  ...OUTLINE_STYLES,
  message: look(User, 'gray'),
  gate: look(ShieldCheck, 'teal'),
  toolCheck: look(ListChecks, 'orange'),
  model: look(Sparkles, 'purple'),
  complete: look(Flag, 'pink'),
  undeclared: look(CircleAlert, 'danger'),
  more: look(Ellipsis, 'gray'),
};

export function labelOf({ kind, name }: MapNode): string {
  const fixed: Partial<Record<MapKind, string>> = {
    message: t('用户消息', 'User’s message'),
    gate: t('等待参数', 'Waits for'),
    model: t('模型回复', 'Model replies'),
    complete: t('完成横幅', 'Complete'),
  };
  return fixed[kind] ?? name;
}

export function describeState(state: MapVisitState): string {
  return {
    done: t('已运行', 'Ran'),
    held: t('未满足', 'Not met'),
    running: t('正在运行', 'Running'),
    failed: t('失败', 'Failed'),
  }[state];
}
