<script lang="ts">
  import { Plus, X } from 'lucide';
  import type { ExtractRule, FieldType } from '../api/types';
  import { t } from '../app';
  import { Button, Checkbox, Input, Select } from '../kit';
  import RuleForm from './RuleForm.svelte';

  const { rule, onchange }: { rule: ExtractRule; onchange: (rule: ExtractRule) => unknown } = $props();
  const fields = $derived(rule.fields ?? {});
  const lists = $derived(rule.lists ?? {});
  const types: { value: FieldType; label: string }[] = $derived([
    { value: 'text', label: t('文本', 'Text') },
    { value: 'int', label: t('整数', 'Integer') },
    { value: 'number', label: t('数字', 'Number') },
    { value: 'date', label: t('日期', 'Date') },
    { value: 'bool', label: t('是/否', 'Yes/no') },
    { value: 'position', label: t('行号', 'Row no.') },
  ]);

  const change = (part: ExtractRule) => onchange({ ...rule, ...part });
  const without = <T,>(all: Record<string, T>, name: string) =>
    Object.fromEntries(Object.entries(all).filter(([key]) => key !== name));

  /** Keeps the order. A name that is empty or taken is put back. */
  function renamed<T>(all: Record<string, T>, from: string, input: HTMLInputElement) {
    const to = input.value.trim();
    if (!to || to in fields || to in lists) input.value = from;
    return Object.fromEntries(
      Object.entries(all).map(([key, value]) => [key === from ? input.value.trim() : key, value]),
    );
  }

  function addField() {
    let number = 1;
    while (`field${number}` in fields) number += 1;
    change({ fields: { ...fields, [`field${number}`]: {} } });
  }
</script>

<div class="row head">
  <span class="muted">{t('每行', 'A row for')}</span>
  <Input
    class="grow"
    mono
    placeholder={rule.paired ? t('每一对', 'each pair') : t('整段内容', 'the whole text')}
    aria-label={t('记录选择器', 'Record selector')}
    bind:value={() => rule.record ?? '', (record) => change({ record: record || undefined })}
  />
  <Checkbox bind:checked={() => rule.paired ?? false, (paired) => change({ paired })}>
    {t('按位置配对', 'Paired')}
  </Checkbox>
  <Button icon={Plus} small title={t('添加字段', 'Add a field')} onclick={addField} />
</div>
{#each Object.entries(fields) as [name, field] (name)}
  {const set = $derived((part: typeof field) => change({ fields: { ...fields, [name]: { ...field, ...part } } }))}
  <div class="field" data-field={name}>
    <Input
      value={name}
      aria-label={t('字段名', 'Field name')}
      onchange={(event) => change({ fields: renamed(fields, name, event.currentTarget) })}
    />
    <Input
      mono
      placeholder={field.attribute ? `[${field.attribute}]` : t('本行', 'the row')}
      aria-label={t('选择器', 'Selector')}
      disabled={field.type === 'position'}
      bind:value={() => field.select ?? '', (select) => set({ select: select || undefined })}
    />
    <Select
      options={types}
      aria-label={t('类型', 'Type')}
      bind:value={() => field.type ?? 'text', (type) => set({ type })}
    />
    <Input
      placeholder={t('默认值', 'default')}
      aria-label={t('默认值', 'Default')}
      disabled={field.type === 'position'}
      bind:value={() => String(field.default ?? ''), (value) => set({ default: value || undefined })}
    />
    <Button
      icon={X}
      small
      title={t('删除字段', 'Remove the field')}
      onclick={() => change({ fields: without(fields, name) })}
    />
  </div>
{/each}
{#each Object.entries(lists) as [name, list] (name)}
  <div class="list" data-list={name}>
    <div class="row head">
      <span class="muted">{t('列表', 'List')}</span>
      <Input
        class="grow"
        value={name}
        aria-label={t('列表名', 'List name')}
        onchange={(event) => change({ lists: renamed(lists, name, event.currentTarget) })}
      />
      <Button
        icon={X}
        small
        title={t('删除列表', 'Remove the list')}
        onclick={() => change({ lists: without(lists, name) })}
      />
    </div>
    <RuleForm rule={list} onchange={(changed) => change({ lists: { ...lists, [name]: changed } })} />
  </div>
{/each}

<style>
  .head,
  .field {
    margin-top: 4px;
    white-space: nowrap;
  }

  .field {
    display: grid;
    grid-template-columns: minmax(0, 3fr) minmax(0, 3fr) 84px minmax(0, 2fr) auto;
    align-items: center;
    gap: 4px;
  }

  .list {
    margin-top: 8px;
    padding-left: 8px;
    border-left: 2px solid var(--border-strong);
  }
</style>
