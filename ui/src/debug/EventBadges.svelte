<script lang="ts">
  import { History } from 'lucide';
  import type { TimelineRow } from '../api/types';
  import { t } from '../app';
  import { Badge, Icon } from '../kit';
  import { answererName } from './styles';

  const { row }: { row: TimelineRow } = $props();
</script>

{#if row.kind === 'step' && row.hidden}
  <Badge title={t('innerCall：用户看不到这一步', 'innerCall: the user does not see this step')}>
    {t('隐藏', 'hidden')}
  </Badge>
{/if}
{#if row.edited}<Badge tone="accent">{t('改了参数', 'edited')}</Badge>{/if}
{#if row.stopped}
  <Badge tone="warning">{t('已停止', 'stopped')}</Badge>
{:else if row.by}
  <Badge
    tone={row.by === 'live' ? 'success' : row.by === 'nobody' ? 'warning' : 'standIn'}
    title={row.replayed
      ? t('回放：沿用之前的回答，没有再次调用', 'Replayed: an earlier answer, and nothing was called again')
      : undefined}
    data-by={row.by}
  >
    {#if row.replayed}<Icon icon={History} size={11} />{/if}
    {answererName(row.by, row.kind)}
  </Badge>
{/if}
