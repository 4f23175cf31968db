<script lang="ts">
  import { Columns3, ListChecks, Play, TriangleAlert } from 'lucide';
  import { untrack } from 'svelte';
  import { caseStatuses, listSuites } from '../api/suites';
  import type { SuiteEntry, SuiteListing, SuiteSubject, TestStatus } from '../api/types';
  import { ActionButton, latest, layout, say, t, workspace } from '../app';
  import { editor } from '../editor';
  import { Bar, Button, EmptyState, Icon, type MenuItem, showMenu, Tree } from '../kit';
  import { revealCase } from './authoring';
  import { draftColumn } from './grid/columns';
  import StatusIcon from './StatusIcon.svelte';
  import { suites } from './suites.svelte';
  import { shortName } from './words';

  interface Node {
    id: string;
    depth: number;
    label: string;
    hint: string;
    subject: SuiteSubject;
    place: { file: string; line: number };
    status?: TestStatus;
    suite?: SuiteEntry;
  }

  const WORST_FIRST = ['failed', 'error', undefined, 'passed'] as const;
  let listing = $state.raw<SuiteListing | null>(null);
  let statuses = $state.raw<Partial<Record<string, TestStatus>>>({});

  const ids = $derived(listing?.suites.flatMap(({ cases }) => cases.map(({ id }) => id)) ?? []);
  const idsKey = $derived(ids.join('\n'));
  const reload = latest(async () => (listing = workspace.current && (await listSuites())));
  const reloadStatuses = latest(async () => (statuses = workspace.current ? await caseStatuses(ids) : {}));

  $effect(() => {
    void workspace.settled;
    if (layout.isVisible('scenarios')) untrack(() => void reload());
  });

  $effect(() => {
    suites.hasScenarios = listing?.suites.length !== 0;
  });

  $effect(() => {
    void [idsKey, suites.batches];
    untrack(() => void reloadStatuses());
  });

  function nodesOf(suite: SuiteEntry): Node[] {
    const { file, cases, error, description } = suite;
    const children = cases.map((entry) => ({
      id: entry.id,
      depth: 1,
      label: entry.message,
      hint: `${entry.id}\n${entry.message}`,
      subject: { kind: 'cases', ids: [entry.id] } satisfies SuiteSubject,
      place: entry,
      status: statuses[entry.id],
    }));
    const parent: Node = {
      id: file,
      depth: 0,
      label: shortName(file),
      hint: error ? say(error) : (description ?? file),
      subject: { kind: 'file', file },
      place: { file, line: 1 },
      status: WORST_FIRST.find((status) => children.some((child) => child.status === status)),
      suite,
    };
    return cases.length > 1 ? [parent, ...children] : [parent];
  }

  const comparisonNode = (file: string): Node => ({
    id: file,
    depth: 0,
    label: shortName(file),
    hint: file,
    subject: { kind: 'savedComparison', file },
    place: { file, line: 1 },
  });

  const nodes = $derived(
    listing ? [...listing.suites.flatMap(nodesOf), ...listing.comparisons.map(comparisonNode)] : [],
  );

  async function run(subject: SuiteSubject) {
    if (subject.kind === 'savedComparison') await suites.openGrid(subject.file);
    await suites.run(subject);
  }

  function menuOf({ subject, place, suite }: Node): MenuItem[] {
    const disabled = suites.busy;
    const items: MenuItem[] = [
      { label: t('运行', 'Run'), icon: Play, disabled, run: () => run(subject) },
      { label: t('编辑', 'Edit'), run: () => revealCase(place) },
    ];
    if (subject.kind === 'savedComparison') return items;
    const update = () => suites.run(subject, { updateSnapshots: true });
    items.push({ label: t('运行并更新快照', 'Run and update snapshots'), disabled, run: update });
    if (suite)
      items.push({
        label: t('用它新建对比表…', 'New grid on it…'),
        run: () => draftColumn({ file: null, cases: suite.file }),
      });
    return items;
  }

  $effect(() => {
    if (workspace.current?.root && layout.isVisible('scenarios')) untrack(() => void suites.reload());
  });
</script>

<Bar>
  <span class="grow ellipsis muted">{ids.length > 0 ? t(`${ids.length} 个用例`, `Cases: ${ids.length}`) : ''}</span>
  <ActionButton id="tests.import" label={t('导入', 'Import')} small />
  <ActionButton id="tests.compare" label={t('对比', 'Compare')} small />
</Bar>
{#if nodes.length > 0}
  <Tree
    {nodes}
    current={suites.grid?.file ?? editor.file}
    startsCollapsed={({ suite }) => (suite?.cases.length ?? 0) > 8}
    onactivate={({ place, subject }) =>
      subject.kind === 'savedComparison' ? suites.openGrid(subject.file) : revealCase(place)}
    onmenu={(node, event) => showMenu(event, menuOf(node))}
    aria-label={t('用例文件', 'Scenarios')}
    data-testid="scenarios"
  >
    {#snippet row({ label, hint, status, subject, suite })}
      {#if subject.kind === 'savedComparison'}
        <Icon icon={Columns3} size={14} color="var(--text-muted)" />
      {:else if suite?.error}
        <Icon icon={TriangleAlert} size={14} color="var(--danger)" />
      {:else}
        <StatusIcon {status} />
      {/if}
      <span class="grow ellipsis" title={hint}>{label}</span>
      {#if suite && suite.cases.length > 1}<small class="muted">{suite.cases.length}</small>{/if}
      <span class="run">
        <Button
          small
          icon={Play}
          title={t('运行', 'Run')}
          tabindex={-1}
          disabled={suites.busy}
          data-testid="run-node"
          onclick={(event) => (event.stopPropagation(), run(subject))}
        />
      </span>
    {/snippet}
  </Tree>
{:else if listing}
  <EmptyState
    icon={ListChecks}
    title={t('还没有用例', 'No scenarios yet')}
    hint={t(
      '运行一段对话，再把它保存为用例：以后每次修改都能检验它。',
      'Run a chat and save it as a scenario, to check it after every change.',
    )}
  >
    <ActionButton id="tests.saveScenario" label variant="default" />
    <ActionButton id="tests.import" label={t('导入用例集…', 'Import cases…')} variant="default" />
  </EmptyState>
{/if}

<style>
  .run {
    display: flex;
    opacity: 0.45;
  }
  .run:hover {
    opacity: 1;
  }
</style>
