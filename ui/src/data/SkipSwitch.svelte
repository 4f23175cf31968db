<script lang="ts">
  import { t } from '../app';
  import { skipping } from '../chat/skipping.svelte';
  import { Checkbox } from '../kit';
</script>

<span data-testid="skip-missing">
  <Checkbox bind:checked={skipping.isOn}>
    {t('缺少数据时不要停下来问，留下空位继续', 'Don’t stop for missing data: leave a marked hole')}
  </Checkbox>
</span>

<style>
  span {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
