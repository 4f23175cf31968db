<script lang="ts">
  import { onMount } from 'svelte';
  import { replaceInFiles } from '../api/editor';
  import { t } from '../app';
  import { Checkbox, Field, Input } from '../kit';
  import ChangesDialog from './ChangesDialog.svelte';
  import { fileSearch } from './navigation';

  const { close }: { close: () => void } = $props();
  const asked = $state({
    search: fileSearch.query,
    replace: '',
    caseSensitive: false,
    wholeWord: false,
    regexp: false,
  });
  let input = $state<Input>();

  const propose = $derived.by(() => {
    const replacement = { ...asked };
    return () => {
      fileSearch.query = replacement.search;
      return replaceInFiles(replacement);
    };
  });

  onMount(() => input?.focus());
</script>

<ChangesDialog
  title={t('在所有文件中替换', 'Replace in all files')}
  verb={t('替换', 'Replace')}
  empty={asked.search ? t('没有找到', 'Nothing matches') : t('输入要查找的文字', 'Type the text to find')}
  {propose}
  {close}
>
  {#snippet form(onenter)}
    <div class="fields">
      <Field label={t('查找', 'Find')}><Input mono name="search" bind:this={input} bind:value={asked.search} /></Field>
      <Field label={t('替换为', 'Replace with')}>
        <Input mono name="replace" bind:value={asked.replace} {onenter} />
      </Field>
    </div>
    <div class="row options">
      <Checkbox bind:checked={asked.caseSensitive}>{t('区分大小写', 'Match case')}</Checkbox>
      <Checkbox bind:checked={asked.wholeWord}>{t('全词匹配', 'Whole words')}</Checkbox>
      <Checkbox bind:checked={asked.regexp}>{t('正则表达式', 'Regular expression')}</Checkbox>
    </div>
  {/snippet}
</ChangesDialog>

<style>
  .fields {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 12px;
  }
  .options {
    gap: 16px;
  }
</style>
