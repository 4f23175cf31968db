<script lang="ts">
  import { editGrid, listSuites } from '../api/suites';
  import type { GridSpec, Variant, SuiteEntry, SuiteSubject } from '../api/types';
  import { profileName, t, workspace } from '../app';
  import { Banner, Button, Checkbox, Dialog, Field, Input, Select, Tabs } from '../kit';
  import { settings } from '../settings';
  import ModelChoice from './ModelChoice.svelte';
  import { suites } from './suites.svelte';
  import { shortName } from './words';

  interface Props {
    cases: string | undefined;
    close: (chosen?: { subject: SuiteSubject; model: boolean }) => unknown;
  }

  const { cases: suggested, close }: Props = $props();

  const optionsOf = (names: string[]) => names.map((name) => ({ value: name, label: name }));
  const modes = optionsOf(workspace.current?.modes.map(({ name }) => name) ?? []);
  const models = optionsOf(settings.choices.models.map(([name]) => name));
  const firstTwo = (options: typeof modes) => ({ a: options[0]?.value ?? '', b: options[1]?.value ?? '' });

  let sets = $state.raw<SuiteEntry[] | null>(null);
  let cases = $state('');
  let kind = $state<'buffer' | 'revision' | 'modes' | 'models' | 'profiles'>('buffer');
  let revision = $state('HEAD');
  let repeat = $state(1);
  let live = $state(suites.choices.model);
  let keep = $state(false);
  const pair = $state({ modes: firstTwo(modes), models: firstTwo(models) });
  const judged = $state({ faithfulness: true, relevance: true, correctness: false });

  void listSuites().then((listing) => {
    sets = listing.suites.filter(({ error }) => !error).toSorted((a, b) => b.cases.length - a.cases.length);
    cases = suggested ?? sets[0]?.file ?? '';
  });

  const variants = $derived.by((): [Variant, Variant] => {
    const now = { label: t('编辑器里的版本', 'As in the editor') };
    switch (kind) {
      case 'buffer':
        return [{ saved: true, label: t('已保存的版本', 'As saved') }, now];
      case 'revision':
        return [{ revision }, now];
      case 'modes':
        return [{ mode: pair.modes.a }, { mode: pair.modes.b }];
      case 'models':
        return [{ provider: pair.models.a }, { provider: pair.models.b }];
      case 'profiles':
        return [{ profile: 'reference' }, { profile: 'emp-script-ai' }];
    }
  });
  const isReady = $derived(cases !== '' && variants.every((side) => Object.values(side).every(Boolean)));

  async function run() {
    const [a, b] = variants;
    const judge = Object.entries(judged).flatMap(([metric, on]) => (on ? [{ metric }] : []));
    const spec: GridSpec = { cases, repeat, judge, columns: [a, b] };
    const columns = [a, b].filter((variant) => Object.keys(variant).some((key) => key !== 'label'));
    const adding = columns.map((variant) => ({ kind: 'add' as const, variant, wording: null }));
    const file = keep ? await editGrid(null, [{ kind: 'settings', cases, repeat, judge }, ...adding]) : null;
    close({
      subject: file ? { kind: 'savedComparison', file } : { kind: 'comparison', spec },
      model: live && kind !== 'models',
    });
  }
</script>

<Dialog title={t('A/B 对比', 'A/B comparison')} width={540} onclose={() => close()} data-testid="ab-dialog">
  {#if sets?.length === 0}
    <Banner tone="warning">
      {t(
        '对比需要用例：请先导入用例集，或把对话保存为用例。',
        'A comparison needs cases: import a golden set, or save a chat as a scenario.',
      )}
    </Banner>
  {/if}
  <Tabs
    segmented
    bind:value={kind}
    items={[
      { id: 'buffer', label: t('未保存的修改', 'Unsaved edits') },
      { id: 'revision', label: t('git 版本', 'Git revision') },
      { id: 'modes', label: t('两个模式', 'Two modes') },
      { id: 'models', label: t('两个模型', 'Two models') },
      { id: 'profiles', label: t('两种运行方式', 'Two profiles') },
    ]}
  />
  {#if kind === 'modes' || kind === 'models'}
    {const options = $derived(kind === 'modes' ? modes : models)}
    <div class="pair">
      <Field label="A"><Select bind:value={pair[kind].a} {options} /></Field>
      <Field label="B"><Select bind:value={pair[kind].b} {options} /></Field>
    </div>
  {:else if kind === 'revision'}
    <Field label={t('A：分支、标签或提交（B 是编辑器里的版本）', 'A: a branch, tag or commit (B is as in the editor)')}>
      <Input bind:value={revision} mono />
    </Field>
  {:else}
    <div class="pair">
      {#each variants as { label, profile }, side (side)}
        <Field label={side ? 'B' : 'A'}>
          <Input value={label ?? (profile ? profileName(profile) : '')} disabled />
        </Field>
      {/each}
    </div>
  {/if}
  <div class="pair">
    <Field label={t('用例集', 'Golden set')}>
      <Select
        bind:value={cases}
        options={(sets ?? []).map(({ file, cases }) => ({
          value: file,
          label: `${shortName(file)} (${cases.length})`,
        }))}
      />
    </Field>
    <Field label={t('每个用例运行次数', 'Runs of each case')}>
      <Select bind:value={repeat} options={[1, 2, 3, 5, 10].map((value) => ({ value, label: String(value) }))} />
    </Field>
  </div>
  {#if kind === 'models'}
    <p class="muted">
      {t(
        '两边都由 A 的模型评审，它不知道回复来自哪一边。',
        'A’s model judges both sides, and is not told which is which.',
      )}
    </p>
  {:else}
    <ModelChoice bind:live label={t('由谁回答和评审', 'Who answers and judges')} />
  {/if}
  <div class="row scores">
    <Checkbox bind:checked={judged.faithfulness}>{t('忠实度', 'Faithfulness')}</Checkbox>
    <Checkbox bind:checked={judged.relevance}>{t('相关性', 'Relevance')}</Checkbox>
    <Checkbox bind:checked={judged.correctness}>
      {t('正确性（对照参考答案）', 'Correctness (against the reference)')}
    </Checkbox>
  </div>
  {#snippet footer()}
    <span class="grow"><Checkbox bind:checked={keep}>{t('保存到 ab/', 'Keep it in ab/')}</Checkbox></span>
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    <Button variant="primary" disabled={!isReady} data-testid="run-ab" onclick={run}>{t('对比', 'Compare')}</Button>
  {/snippet}
</Dialog>

<style>
  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 10px;
  }
  .scores {
    gap: 16px;
  }
  p {
    margin: 0;
  }
</style>
