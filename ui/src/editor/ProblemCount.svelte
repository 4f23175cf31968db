<script lang="ts">
  import { CircleAlert, TriangleAlert } from 'lucide';
  import { layout, t } from '../app';
  import { Button, Icon } from '../kit';
  import { analysis } from './analysis.svelte';

  const errors = $derived(analysis.count('errors'));
  const warnings = $derived(analysis.count('warnings'));
</script>

<Button
  small
  variant="ghost"
  title={t(`${errors} 个错误，${warnings} 个警告`, `Errors: ${errors}, warnings: ${warnings}`)}
  data-testid="problem-count"
  onclick={() => (layout.isVisible('problems') ? layout.toggle('bottom') : layout.show('problems'))}
>
  <Icon icon={CircleAlert} size={13} color={errors ? 'var(--danger)' : undefined} />{errors}
  <Icon icon={TriangleAlert} size={13} color={warnings ? 'var(--warning)' : undefined} />{warnings}
</Button>
