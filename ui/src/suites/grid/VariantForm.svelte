<!-- How a column differs, other than by its wording. -->
<script lang="ts">
  import { connectionModels } from '../../api/suites';
  import type { Sampling, Variant } from '../../api/types';
  import { t, workspace } from '../../app';
  import { Checkbox, Field, Input, Select } from '../../kit';
  import { settings } from '../../settings';

  let { variant = $bindable(), isNew }: { variant: Variant; isNew: boolean } = $props();

  const id = $props.id();
  const provider = $derived(variant.provider);
  const connections = $derived([
    ...new Set([...settings.choices.models.map(([name]) => name), ...(provider ? [provider] : [])]),
  ]);
  const named = (names: string[]) => names.map((name) => ({ value: name, label: name }));
  const asWritten = $derived(t('和文件里一样', 'As in the files'));
  /** Asked for only once the user turns to the field, since it is a call to the provider. */
  let offered = $state.raw<string[]>([]);

  async function listModels() {
    if (provider && offered.length === 0) [, offered] = await connectionModels(provider);
  }

  function setProvider(name: string) {
    [variant.provider, variant.model, offered] = [name || null, null, []];
  }

  function setSampling(key: keyof Sampling, value: unknown) {
    variant.sampling = { ...variant.sampling, [key]: typeof value === 'number' ? value : null };
  }
</script>

<div class="fields">
  <Field label={t('连接', 'Connection')}>
    <Select
      bind:value={() => provider ?? '', setProvider}
      data-testid="column-connection"
      options={[
        { value: '', label: isNew ? t('和其他列一样', 'As the other columns') : t('按“选项”', 'As in Options') },
        ...named(connections),
      ]}
    />
  </Field>
  <Field label={t('模型', 'Model')}>
    <Input
      bind:value={() => variant.model ?? '', (model: string) => (variant.model = model.trim() || null)}
      list={id}
      disabled={!provider && !variant.model}
      placeholder={provider ? t('连接自己的模型', 'The connection’s own') : ''}
      onfocus={listModels}
    />
    <datalist {id}>
      {#each offered as model (model)}<option value={model}></option>{/each}
    </datalist>
  </Field>
  {#each [['temperature', 'temperature', 2] as const, ['top_p', 'topP', 1] as const] as [key, label, max] (key)}
    <Field {label}>
      <input
        class="control"
        type="number"
        min="0"
        {max}
        step="0.1"
        placeholder={asWritten}
        data-testid="column-{key}"
        bind:value={() => variant.sampling?.[key], (value) => setSampling(key, value)}
      />
    </Field>
  {/each}
  <Field label={t('模式', 'Mode')}>
    <Select
      bind:value={() => variant.mode ?? '', (mode) => (variant.mode = mode || null)}
      data-testid="column-mode"
      options={[
        { value: '', label: t('按用例', 'As in the cases') },
        ...named(workspace.current?.modes.map(({ name }) => name) ?? []),
      ]}
    />
  </Field>
  <Field label={t('运行方式', 'Profile')}>
    <Select
      bind:value={() => variant.profile ?? null, (profile) => (variant.profile = profile)}
      options={[
        { value: null, label: t('按工作区', 'As in the workspace') },
        { value: 'reference' as const, label: t('按手册', 'reference') },
        { value: 'emp-script-ai' as const, label: t('按线上', 'emp-script-ai') },
      ]}
    />
  </Field>
  <Field label={t('git 版本', 'Git revision')}>
    <Input
      bind:value={() => variant.revision ?? '', (revision: string) => (variant.revision = revision.trim() || null)}
      placeholder={t('分支、标签或提交', 'A branch, tag or commit')}
    />
  </Field>
  <Field label={t('列的标题', 'Title of the column')}>
    <Input bind:value={() => variant.label ?? '', (label: string) => (variant.label = label || null)} />
  </Field>
  <div class="wide">
    <Checkbox
      bind:checked={() => variant.saved ?? false, (saved) => (variant.saved = saved || null)}
      data-testid="column-saved"
    >
      {t('用已保存的文件，不含编辑器里未保存的修改', 'The files as saved, without the editor’s unsaved text')}
    </Checkbox>
  </div>
</div>

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 8px;
    padding: 4px 10px 10px;
  }
  .wide {
    grid-column: span 2;
  }
  input {
    padding: 0 8px;
  }
</style>
