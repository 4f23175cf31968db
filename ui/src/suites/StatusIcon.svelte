<script lang="ts">
  import { CircleAlert, CircleCheck, CircleDashed, CircleX } from 'lucide';
  import type { TestStatus } from '../api/types';
  import { t } from '../app';
  import { Icon } from '../kit';
  import { statusWord } from './words';

  const { status }: { status: TestStatus | undefined } = $props();

  const STYLES = {
    passed: { icon: CircleCheck, color: 'var(--success)' },
    failed: { icon: CircleX, color: 'var(--danger)' },
    error: { icon: CircleAlert, color: 'var(--warning)' },
    none: { icon: CircleDashed, color: 'var(--text-faint)' },
  };
  const word = $derived(status ? statusWord(status) : t('尚未运行', 'Not run yet'));
</script>

<span role="img" aria-label={word} title={word} data-status={status ?? 'none'}>
  <Icon {...STYLES[status ?? 'none']} size={14} />
</span>

<style>
  span {
    display: flex;
    flex: none;
  }
</style>
