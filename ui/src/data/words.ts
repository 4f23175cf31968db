import {
  Braces,
  Calendar,
  CalendarClock,
  Cog,
  Database,
  Globe,
  Hash,
  type IconNode,
  Sparkles,
  Table2,
  Terminal,
  ToggleLeft,
  Type,
} from 'lucide';
import type { ColumnType, Need, NeedKind, SheetReading, Supply } from '../api/types';
import { t } from '../app';
import type { Tone } from '../kit';

export const KINDS: Record<NeedKind, { icon: IconNode; color: string; title: () => string }> = {
  model: { icon: Sparkles, color: 'var(--purple)', title: () => t('模型', 'Model') },
  table: { icon: Table2, color: 'var(--green)', title: () => t('数据表', 'Tables') },
  query: { icon: Database, color: 'var(--green)', title: () => t('查询', 'Queries') },
  endpoint: { icon: Globe, color: 'var(--teal)', title: () => t('接口', 'Endpoints') },
  command: { icon: Terminal, color: 'var(--teal)', title: () => t('命令', 'Commands') },
  parameter: { icon: Braces, color: 'var(--orange)', title: () => t('参数', 'Parameters') },
  action: { icon: Cog, color: 'var(--pink)', title: () => t('动作', 'Actions') },
};

export const SUPPLIES: Record<Supply, { tone: Tone; title: () => string }> = {
  missing: { tone: 'warning', title: () => t('缺少', 'missing') },
  partial: { tone: 'standIn', title: () => t('部分模拟', 'some stand-ins') },
  standIn: { tone: 'standIn', title: () => t('模拟数据', 'stand-in') },
  sampleData: { tone: 'standIn', title: () => t('示例数据', 'sample data') },
  given: { tone: 'neutral', title: () => t('已提供', 'given') },
  live: { tone: 'success', title: () => t('真实调用', 'live') },
};

export const COLUMN_TYPES: Record<ColumnType, { icon: IconNode; title: () => string }> = {
  text: { icon: Type, title: () => t('文本', 'Text') },
  number: { icon: Hash, title: () => t('数字', 'Number') },
  date: { icon: Calendar, title: () => t('日期', 'Date') },
  datetime: { icon: CalendarClock, title: () => t('日期和时间', 'Date and time') },
  bit: { icon: ToggleLeft, title: () => t('是或否', 'Yes or no') },
};

export const SEPARATORS: Record<string, () => string> = {
  ',': () => t('逗号', 'Comma'),
  '\t': () => t('制表符', 'Tab'),
  ';': () => t('分号', 'Semicolon'),
  '|': () => t('竖线', 'Vertical bar'),
};

export const placesOf = ({ columns }: SheetReading) => Object.fromEntries(columns.map((it) => [it.name, it.place]));

export function nameOf({ kind, name }: Need) {
  if (kind === 'model') return t('对话模型', 'A chat model');
  return kind === 'parameter' ? `@${name}` : name;
}

/** In the order of the list. */
export function byKind(list: Need[]) {
  const kinds = [...new Set(list.map(({ kind }) => kind))];
  return kinds.map((kind) => ({ kind, members: list.filter((need) => need.kind === kind) }));
}
