<script lang="ts">
  import { setPageSteps } from '../api/deploy';
  import type { PageForm } from '../api/types';
  import { t } from '../app';
  import { Checkbox, Field, Select } from '../kit';

  const { page }: { page: PageForm } = $props();

  // Shown at once, so that a second change made before the next report builds on the first.
  let laterStep = $derived(page.laterStep);
  let requestedSteps = $derived(page.requestedSteps);

  const options = $derived([
    { value: null, label: t('不发送 step', 'No step') },
    ...page.steps.map((step) => ({ value: step, label: step })),
  ]);

  async function save(later: string | null, requested: string[]) {
    [laterStep, requestedSteps] = [later, requested];
    try {
      await setPageSteps(page.mode, later, requested);
    } catch (error) {
      ({ laterStep, requestedSteps } = page);
      throw error;
    }
  }

  const withStep = (step: string, isRequested: boolean) =>
    page.steps.filter((name) => (name === step ? isRequested : requestedSteps.includes(name)));
</script>

<fieldset data-testid="page-steps" data-mode={page.mode}>
  <legend>{page.mode}</legend>
  <Field
    label={t('从第二条消息起发送的 step', 'The step sent from the second message on')}
    hint={t('在这里运行时也会发送它。', 'Runs in the studio send it too.')}
  >
    <Select {options} bind:value={() => laterStep, (step) => void save(step, requestedSteps)} />
  </Field>
  <span class="muted label">{t('得到回复之后单独请求的步骤', 'Steps requested once there is a reply')}</span>
  <div class="steps">
    {#each page.steps as step, index (index)}
      <Checkbox bind:checked={() => requestedSteps.includes(step), (on) => void save(laterStep, withStep(step, !!on))}>
        {step}
      </Checkbox>
    {/each}
  </div>
</fieldset>

<style>
  fieldset {
    display: flex;
    flex-direction: column;
    gap: 4px;
    min-width: 0;
    margin: 0 10px 10px;
    padding: 6px 10px 10px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
  legend {
    padding: 0 4px;
    font-weight: 600;
  }
  .label {
    margin-top: 4px;
    font-size: var(--text-sm);
    font-weight: 500;
  }
  .steps {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 14px;
  }
</style>
