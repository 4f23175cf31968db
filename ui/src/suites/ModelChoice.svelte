<script lang="ts">
  import { t } from '../app';
  import { Field, Select } from '../kit';
  import { settings } from '../settings';

  let { live = $bindable(), label }: { live: boolean; label: string } = $props();
</script>

<Field
  {label}
  hint={settings.activeModel
    ? undefined
    : t('要用真实模型，请先在工具栏里选择。', 'For a real model, choose one in the toolbar first.')}
>
  <Select
    bind:value={live}
    data-testid="test-model"
    options={[
      { value: false, label: t('模拟数据和录制', 'Stand-ins and recordings') },
      { value: true, label: settings.activeModel ?? t('真实模型', 'A real model'), disabled: !settings.activeModel },
    ]}
  />
</Field>
