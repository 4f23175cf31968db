<script lang="ts">
  import { Plus, X } from 'lucide';
  import { modeInputs } from '../api/chat';
  import type { ModeInputs } from '../api/types';
  import { t, workspace } from '../app';
  import { Button, Dialog, Field, Input, Select } from '../kit';
  import { draft } from './draft.svelte';

  const { close }: { close: () => void } = $props();
  let inputs = $state.raw<ModeInputs>({ steps: [], parameters: [] });
  let rows = $state(draft.pairs.map(([name, value]) => ({ name, value })));

  void modeInputs(workspace.mode ?? '').then((found) => {
    inputs = found;
    const absent = found.parameters.filter(([name]) => !rows.some((row) => row.name === name));
    rows.push(...absent.map(([name]) => ({ name, value: '' })), { name: '', value: '' });
  });

  function finish() {
    draft.pairs = rows.filter(({ value }) => value).map(({ name, value }) => [name.trim().replace(/^@/, ''), value]);
    close();
  }
</script>

<Dialog title={t('步骤和参数', 'Step and parameters')} onclose={finish} width={500} data-testid="inputs-dialog">
  <Field label={t('请求里指定的步骤', 'The step that the request names')}>
    <Select
      bind:value={draft.step}
      options={[
        { value: null, label: t('不指定', 'None') },
        ...inputs.steps.map((name) => ({ value: name, label: name })),
      ]}
    />
  </Field>
  <p class="muted">
    {t(
      '请求参数，优先于 studio.toml 里的 [params]。留空的不发送。',
      'Request parameters, laid over [params] in studio.toml. An empty one is not sent.',
    )}
  </p>
  {#each rows as row, index (row)}
    <div class="row">
      <Input mono bind:value={row.name} placeholder={t('名称', 'Name')} style="width: 150px" />
      <Input
        class="grow"
        bind:value={row.value}
        placeholder={inputs.parameters.find(([name]) => name === row.name)?.[1] ?? t('值', 'Value')}
        data-parameter={row.name}
        onenter={finish}
      />
      <Button icon={X} title={t('移除', 'Remove')} onclick={() => rows.splice(index, 1)} />
    </div>
  {/each}
  {#snippet footer()}
    <Button variant="ghost" icon={Plus} onclick={() => rows.push({ name: '', value: '' })}>
      {t('添加参数', 'Add a parameter')}
    </Button>
    <span class="grow"></span>
    <Button variant="primary" data-testid="done" onclick={finish}>{t('完成', 'Done')}</Button>
  {/snippet}
</Dialog>
