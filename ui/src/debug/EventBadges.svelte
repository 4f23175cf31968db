<script lang="ts">
  import type { TimelineRow } from '../api/types';
  import { t } from '../app';
  import { Badge } from '../kit';
  import { answererName } from './styles';

  const { row }: { row: TimelineRow } = $props();
</script>

{#if row.kind === 'step' && row.hidden}
  <Badge title={t('innerCall：用户看不到这一步', 'innerCall: the user does not see this step')}>
    {t('隐藏', 'hidden')}
  </Badge>
{/if}
{#if row.edited}<Badge tone="accent">{t('改了参数', 'edited')}</Badge>{/if}
{#if row.stopped}<Badge tone="warning">{t('已停止', 'stopped')}</Badge>{/if}
{#if row.replayed}
  <Badge title={t('沿用之前的回答，没有再次调用', 'An earlier answer; nothing was called again')}>
    {t('重放', 'replayed')}
  </Badge>
{/if}
{#if row.by && !row.stopped}
  <Badge tone={row.by === 'live' ? 'success' : row.by === 'nobody' ? 'warning' : 'standIn'} data-by={row.by}>
    {answererName(row.by)}
  </Badge>
{/if}
