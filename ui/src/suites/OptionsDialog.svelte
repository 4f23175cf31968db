<script lang="ts">
  import { untrack } from 'svelte';
  import type { SuiteChoices } from '../api/types';
  import { t } from '../app';
  import { Button, Checkbox, Dialog, Field, Select } from '../kit';
  import ModelChoice from './ModelChoice.svelte';

  const { initial, close }: { initial: SuiteChoices; close: (choices?: SuiteChoices) => unknown } = $props();

  const choices = $state(untrack(() => ({ ...initial })));
  const numbers = (values: number[]) => values.map((value) => ({ value, label: String(value) }));
  const shares = [1, 0.95, 0.9, 0.8, 0.6, 0.5].map((value) => ({ value, label: `${value * 100}%` }));
</script>

<Dialog title={t('测试选项', 'Test options')} onclose={() => close()}>
  <ModelChoice bind:live={choices.model} label={t('由谁回答和评审', 'Who answers and judges')} />
  <div class="numbers">
    <Field label={t('每个用例运行次数', 'Runs of each case')}>
      <Select bind:value={choices.repeat} options={numbers([1, 2, 3, 5, 10, 20, 50])} data-testid="test-repeat" />
    </Field>
    <Field label={t('通过率要求', 'Must pass')}>
      <Select bind:value={choices.passRate} options={shares} disabled={choices.repeat === 1} />
    </Field>
    <Field label={t('并发数', 'At once')}>
      <Select bind:value={choices.concurrency} options={numbers([1, 2, 4, 8, 16, 32])} />
    </Field>
  </div>
  <Checkbox bind:checked={choices.endpoints}>
    {t('真实调用已允许的接口和命令', 'Call allowed endpoints and commands for real')}
  </Checkbox>
  {#snippet footer()}
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    <Button variant="primary" data-testid="keep-options" onclick={() => close({ ...choices })}>
      {t('确定', 'OK')}
    </Button>
  {/snippet}
</Dialog>

<style>
  .numbers {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 10px;
  }
</style>
