// How each kind of event, origin and answerer looks.
import {
  Braces,
  Cog,
  Database,
  FileText,
  Flag,
  Footprints,
  Globe,
  type IconNode,
  ListChecks,
  MessageSquare,
  Sparkles,
  Split,
  StickyNote,
  Terminal,
  Wrench,
} from 'lucide';
import type { Answerer, EventKind, OriginKind } from '../api/types';
import { t } from '../app';

const look = (icon: IconNode, color: string) => ({ icon, color: `var(--${color})` });

export const EVENT_ICONS: Record<EventKind, { icon: IconNode; color: string }> = {
  turn: look(MessageSquare, 'accent'),
  route: look(Split, 'pink'),
  step: look(Footprints, 'text-muted'),
  gate: look(ListChecks, 'yellow'),
  prompt: look(FileText, 'blue'),
  toolCheck: look(Braces, 'orange'),
  tool: look(Wrench, 'orange'),
  model: look(Sparkles, 'purple'),
  http: look(Globe, 'teal'),
  sql: look(Database, 'green'),
  command: look(Terminal, 'teal'),
  action: look(Cog, 'pink'),
  complete: look(Flag, 'success'),
  note: look(StickyNote, 'gray'),
};

export const originName = (origin: OriginKind) =>
  ({
    source: t('源码', 'Source'),
    prefix: 'prefix',
    placeholder: t('占位符', 'Placeholder'),
    rows: 'SQL',
    response: 'API',
    tool: t('工具', 'Tool'),
    action: t('动作', 'Action'),
    history: t('历史', 'History'),
    user: t('用户', 'User'),
    wording: t('内置文字', 'Built-in'),
    instructions: t('辅助指令', 'Helper wording'),
    hole: t('空位', 'Hole'),
    dropped: t('被删除', 'Removed'),
  })[origin];

export const answererName = (by: Answerer, kind?: EventKind) =>
  ({
    live: t('真实', 'live'),
    standIn: kind === 'model' ? t('模拟回复', 'scripted') : t('模拟数据', 'stand-in'),
    sampleData: t('示例数据', 'sample data'),
    recording: t('录制', 'recording'),
    typed: t('手动输入', 'typed'),
    nobody: t('没有回答', 'unanswered'),
  })[by];

/** Most events take no time, and saying so on each row would bury the ones that do. */
export function duration(ms: number): string {
  if (ms >= 1000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 1 ? '' : `${Math.round(ms)} ms`;
}
