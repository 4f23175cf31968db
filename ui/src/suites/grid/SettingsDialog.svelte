<!-- What holds for every column of a grid: its cases, its repeats and its judges. -->
<script lang="ts">
  import { Plus, X } from 'lucide';
  import { untrack } from 'svelte';
  import { listSuites } from '../../api/suites';
  import type { GridEdit, GridSpec, SuiteEntry } from '../../api/types';
  import { t } from '../../app';
  import { Button, Checkbox, Dialog, Field, Input, Select } from '../../kit';
  import { shortName } from '../words';

  const { spec, close }: { spec: GridSpec; close: (edit?: GridEdit) => unknown } = $props();

  const initial = untrack(() => structuredClone(spec));
  let cases = $state(initial.cases ?? null);
  let repeat = $state(initial.repeat ?? 1);
  let judge = $state(initial.judge ?? []);
  let sets = $state.raw<SuiteEntry[]>([]);
  void listSuites().then((listing) => (sets = listing.suites));

  const builtIn = $derived({
    faithfulness: t('忠实度：回复是否有依据', 'Faithfulness: the sources support the reply'),
    relevance: t('相关性：是否回答了问题', 'Relevance: it answers the question'),
    correctness: t('正确性：是否符合参考答案', 'Correctness: it agrees with the reference'),
  });
  const own = $derived(judge.filter(({ rubric }) => typeof rubric === 'string'));
  const repeats = $derived([...new Set([1, 2, 3, 5, 10, repeat])].map((value) => ({ value, label: String(value) })));

  function setJudged(metric: string, on: boolean) {
    judge = [...judge.filter((other) => other.metric !== metric), ...(on ? [{ metric }] : [])];
  }
</script>

<Dialog title={t('用例与评审', 'Cases and judges')} width={520} onclose={() => close()} data-testid="grid-dialog">
  <div class="pair">
    <Field label={t('用例', 'Cases')}>
      <Select
        bind:value={cases}
        options={[
          { value: null, label: t('全部用例', 'All cases') },
          ...sets.map(({ file, cases }) => ({ value: file, label: `${shortName(file)} (${cases.length})` })),
        ]}
      />
    </Field>
    <Field label={t('每个用例的次数', 'Runs of each case')}><Select bind:value={repeat} options={repeats} /></Field>
  </div>
  <p class="muted">
    {t(
      '每选一项评审，每个回复就多一次模型调用。评审不知道回复来自哪一列。',
      'Each judge that you choose costs one more model call for every reply. It is not told which column wrote it.',
    )}
  </p>
  {#each Object.entries(builtIn) as [metric, label] (metric)}
    <Checkbox
      bind:checked={() => judge.some((other) => other.metric === metric), (on) => setJudged(metric, on === true)}
      data-judge={metric}
    >
      {label}
    </Checkbox>
  {/each}
  {#each own as criterion (criterion)}
    <div class="row">
      <Input bind:value={criterion.metric} placeholder={t('名称', 'Name')} style="width: 110px" />
      <Input bind:value={criterion.rubric} class="grow" placeholder={t('要问评审的问题', 'What the judge is asked')} />
      <Button
        small
        icon={X}
        title={t('删除', 'Remove')}
        onclick={() => (judge = judge.filter((other) => other !== criterion))}
      />
    </div>
  {/each}
  <div>
    <Button small variant="ghost" icon={Plus} onclick={() => judge.push({ metric: '', rubric: '' })}>
      {t('自己的问题', 'A question of your own')}
    </Button>
  </div>
  {#snippet footer()}
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    <Button
      variant="primary"
      disabled={own.some(({ metric, rubric }) => !metric.trim() || !rubric?.trim())}
      data-testid="keep-grid"
      onclick={() => close({ kind: 'settings', cases, repeat, judge: $state.snapshot(judge) })}
    >
      {t('确定', 'OK')}
    </Button>
  {/snippet}
</Dialog>

<style>
  .pair {
    display: grid;
    grid-template-columns: 2fr 1fr;
    gap: 10px;
  }
  p {
    margin: 0;
  }
</style>
