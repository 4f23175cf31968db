<!-- What the user has to know before believing the grid. -->
<script lang="ts">
  import { say, t } from '../../app';
  import { editor } from '../../editor';
  import { Banner, Button } from '../../kit';
  import { suites } from '../suites.svelte';
  import { chooseModels, editColumn } from './columns';
  import type { ShownColumn } from './shown';

  const { columns }: { columns: ShownColumn[] } = $props();

  const { grid, unreadable, shown, busy } = $derived(suites);
  const broken = $derived(columns.find(({ own }) => own?.problem));
  const isScripted = $derived(columns.some(({ own, model }) => own?.variant.wording && !model));
  const hasUnrun = $derived(columns.some(({ side }) => side === null));
</script>

{#if unreadable}
  <Banner tone="danger">
    {unreadable.reason}
    {#snippet actions()}
      <Button small onclick={() => editor.open(unreadable.file)}>{t('打开', 'Open')}</Button>
    {/snippet}
  </Banner>
{:else if broken?.own?.problem}
  {const own = $derived(broken.own)}
  <Banner tone="danger" data-testid="broken-column">
    {broken.letter}: {say(broken.own.problem)}
    {#snippet actions()}<Button small onclick={() => editColumn(own)}>{t('编辑', 'Edit')}</Button>{/snippet}
  </Banner>
{:else if grid?.problem}
  <Banner tone="danger">{say(grid.problem)}</Banner>
{:else if grid && !shown && grid.rows.length === 0}
  <Banner tone="warning">
    {t(
      '还没有可运行的用例：请先导入用例集，或把对话保存为用例。',
      'There are no cases to run yet: import a golden set, or save a chat as a scenario.',
    )}
  </Banner>
{:else if isScripted && !suites.choices.model}
  <Banner tone="warning" data-testid="scripted-grid">
    {t(
      '模拟回复不读提示词，所以看不出写法的好坏。',
      'Scripted replies do not read the prompt, so they cannot show which wording is better.',
    )}
    {#snippet actions()}<Button small onclick={chooseModels}>{t('选择模型…', 'Choose models…')}</Button>{/snippet}
  </Banner>
{/if}
{#if grid && suites.isStale && !busy && !hasUnrun && !broken}
  <Banner data-testid="stale-grid">
    {t(
      '这些结果可能已经过时：文件、用例或列在那次运行之后变了。',
      'These results may be out of date: the files, the cases or the columns have changed since they ran.',
    )}
  </Banner>
{/if}
{#if shown?.notices.length}
  <Banner tone="warning">
    {#each shown.notices as notice, index (index)}<div>{say(notice)}</div>{/each}
  </Banner>
{/if}
