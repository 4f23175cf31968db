import type { ProfileId } from '../api/types';
import { t } from './appearance.svelte';

/** Where there is no room for the whole title. */
export const profileName = (id: ProfileId) => t(id === 'reference' ? '按手册' : '按线上', id);

export const describeProfiles = (): { id: ProfileId; title: string; summary: string }[] => [
  {
    id: 'emp-script-ai',
    title: t('按线上 emp-script-ai', 'emp-script-ai'),
    summary: t(
      'Java 库的实际行为，包括它的缺陷。文件要上线时选这个。',
      'What the Java library really does, faults included. For files that are deployed to it.',
    ),
  },
  {
    id: 'reference',
    title: t('按手册 reference', 'reference'),
    summary: t(
      '手册里描述的行为。运行时会指出 Java 库在哪些地方不同。',
      'What the authoring reference describes. A run points out where the library would differ.',
    ),
  },
];
