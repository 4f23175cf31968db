// The ways of going on differently from an event.
import { Bug, Play, Radio, Variable, Zap } from 'lucide';
import type { AnswerForm, InjectedFault } from '../api/types';
import { t } from '../app';
import { chat } from '../chat';
import { type MenuItem, openDialog } from '../kit';

type Subject = { form: AnswerForm } | { parameter: { name: string; value: string } };

export async function editAt(event: number, subject: Subject) {
  await openDialog((await import('./ChangeDialog.svelte')).default, { event, ...subject });
}

export const rerunItems = (event: number): MenuItem[] => [
  {
    label: t('从这里重新运行', 'Run again from here'),
    hint: t('用现在的 XML；之前的调用只回放', 'On today’s XML; earlier calls are only replayed'),
    icon: Play,
    run: () => chat.fork(event, { kind: 'rerun' }),
  },
  {
    label: t('从这里调试', 'Debug from here'),
    icon: Bug,
    run: () => chat.fork(event, { kind: 'rerun' }, { pauses: true }),
  },
  {
    label: t('从这里真实运行', 'Run live from here'),
    hint: t('使用已连接的模型和已允许的接口', 'With the connected model and allowed endpoints'),
    icon: Radio,
    run: () => chat.fork(event, { kind: 'rerun' }, { live: true }),
  },
  'separator',
  {
    label: t('在这里设置参数…', 'Set a parameter here…'),
    icon: Variable,
    run: () => editAt(event, { parameter: { name: '', value: '' } }),
  },
];

export function faultItems(event: number, faults: InjectedFault[]): MenuItem[] {
  const labels = {
    timeout: t('注入超时', 'Inject a timeout'),
    serverError: t('注入 500 错误', 'Inject a 500'),
    brokenJson: t('注入损坏的 JSON', 'Inject broken JSON'),
  };
  return faults.map((fault) => ({
    label: labels[fault],
    icon: Zap,
    run: () => chat.fork(event, { kind: 'fault', fault }, { pauses: chat.paused }),
  }));
}
